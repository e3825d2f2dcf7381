package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.ToRowsExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The reshaping that Spark already has. The SQL cases cover its spellings and null rules. */
class ReshapeTest {
    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void unpivotingAThousandColumnsComesInBatchesThatFit(DeviceProfile profile) {
        try (Session session = new Session(profile)) {
            String columns = IntStream.range(0, 1000)
                    .mapToObj(at -> "IF((id + %1$d) %% 9 = 0, NULL, CAST(id * %1$d AS %2$s)) c%1$d"
                            .formatted(at, at % 3 == 0 ? "INT" : "DOUBLE"))
                    .collect(Collectors.joining(", "));
            session.run("CREATE TABLE t USING orc AS SELECT id, " + columns + " FROM range(0, 150, 1, 1)");
            session.set(Setting.MEMORY_LIMIT.key(), "8m");

            Result result = session.compare(
                    "melt",
                    () -> session.spark()
                            .table("t")
                            .melt(new Column[] {functions.col("id")}, "name", "value")
                            .where("value IS NOT NULL"));
            assertEquals(1, result.assertAllOnGpu().stages().size());
            assertTrue(result.nodes(ToRowsExec.class)
                            .get(0)
                            .longMetric("numInputBatches")
                            .value()
                    > result.gpuBatches());
        }
    }

    @ParameterizedTest
    @EnumSource
    void fanOutsOfUnevenSizeKeepTheirOrder(DeviceProfile profile) {
        try (Session session = new Session(profile)) {
            session.run("""
                    CREATE TABLE t USING parquet AS SELECT id, CASE WHEN id % 13 = 0 THEN NULL WHEN id % 5 = 0 THEN array() ELSE
                      transform(sequence(1, IF(id = 77, 70000, id % 6 + 1)), x -> IF(x % 4 = 0, NULL, array(x, id))) END lists FROM range(0, 400, 1, 1)""");
            for (String generator : List.of("explode", "explode_outer", "posexplode", "posexplode_outer")) {
                Result result = session.compare(
                        generator,
                        () -> session.spark()
                                .table("t")
                                .where("id % 7 < 5")
                                .selectExpr("id", generator + "(lists)")
                                .where("id <> 77 OR get(col, 0) % 50 = 1")
                                .selectExpr("*", "stack(3, get(col, 0), id + 1)"));
                assertEquals(1, result.assertAllOnGpu().stages().size(), result::plan);
            }
        }
    }

    @Test
    void datasetTransposeRunsItsInnerQueryOnTheGpu() throws Exception {
        assumeTrue(Session.IS_SPARK_4);
        try (Session session = new Session()) {
            session.run(
                    "CREATE TABLE t USING parquet AS SELECT 'k' || id name, id a, id / 3 b FROM range(0, 900, 1, 2)");
            // The analyzer runs that query and keeps no plan of it, so only the tasks tell.
            List<String> counters = new CopyOnWriteArrayList<>();
            SparkListener listener = new SparkListener() {
                @Override
                public void onTaskEnd(SparkListenerTaskEnd end) {
                    Scala.list(end.taskInfo().accumulables())
                            .forEach(counter -> counters.addAll(
                                    Scala.optional(counter.name()).stream().toList()));
                }
            };
            SparkContext context = session.spark().sparkContext();
            context.addSparkListener(listener);
            Result result = session.compare(
                    "transpose",
                    () -> TestApi.transpose(
                            session.spark().table("t").where("a % 4 = 1").selectExpr("name", "a * 2 AS a", "b")));
            context.listenerBus().waitUntilEmpty();
            context.removeSparkListener(listener);

            assertEquals(2, result.rows().size());
            assertTrue(counters.contains("batches on the GPU"), counters::toString);
            assertFalse(counters.contains("batches replayed by Spark"));
        }
    }
}
