package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterators;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Observation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.util.CollectionAccumulator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What depends on the positions of rows gives Spark's answer, also where a cache or an RDD hides it from the plan. */
class RowPositionsTest {
    private static final List<String> QUERIES = List.of(
            "SELECT id, w FROM a JOIN b USING (k)",
            "SELECT /*+ REPARTITION(4) */ id, s FROM a",
            "SELECT /*+ REPARTITION(4, k) */ id, k + 1 FROM a",
            "SELECT k * 31 id, max(id) FROM a GROUP BY 1",
            "SELECT id, rank() OVER (PARTITION BY g ORDER BY k) FROM a",
            "SELECT id, g FROM a WHERE k > 3 SORT BY g");

    @TempDir
    static Path folder;

    // Adaptive execution then leaves several partitions, by the sizes of a shuffle's blocks.
    private final Session session = new Session()
            .set("spark.sql.autoBroadcastJoinThreshold", -1)
            .set("spark.sql.shuffle.partitions", 8)
            .set("spark.sql.adaptive.coalescePartitions.minPartitionSize", "1k")
            .set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "60k");

    enum Use {
        SAMPLE(rows -> rows.sample(0.1, 42)),
        CACHE(rows -> rows.cache().sample(0.1, 42)),
        CACHE_AND_SPLIT(rows -> rows.cache().randomSplit(new double[] {0.1, 0.9}, 42)[0]),
        CHECKPOINT(rows -> rows.localCheckpoint().sample(0.1, 42)),
        EXPLAIN_AND_CHECKPOINT(rows -> {
            rows.queryExecution().executedPlan();
            return rows.localCheckpoint(false).sample(0.1, 42);
        }),
        RDD(rows -> rows.sparkSession().createDataFrame(rows.javaRDD().sample(false, 0.1, 42), rows.schema())),
        FOREACH_PARTITION(RowPositionsTest::everyTenthOfEachPartition),
        MAP_PARTITIONS(rows ->
                rows.mapPartitions((MapPartitionsFunction<Row, Row>) all -> Iterators.limit(all, 20), rows.encoder()));

        @SuppressWarnings("ImmutableEnumChecker")
        private final UnaryOperator<Dataset<Row>> picker;

        Use(UnaryOperator<Dataset<Row>> picker) {
            this.picker = picker;
        }
    }

    private static Dataset<Row> everyTenthOfEachPartition(Dataset<Row> rows) {
        CollectionAccumulator<Row> picked = rows.sparkSession().sparkContext().collectionAccumulator();
        rows.foreachPartition((ForeachPartitionFunction<Row>)
                all -> Iterators.partition(all, 10).forEachRemaining(ten -> picked.add(ten.get(0))));
        return rows.sparkSession()
                .createDataFrame(
                        picked.value().stream()
                                .sorted(Comparator.comparing(Row::toString))
                                .toList(),
                        rows.schema());
    }

    @BeforeAll
    static void writeTables() {
        try (Session writer = new Session()) {
            writer.run(
                    "INSERT OVERWRITE DIRECTORY '" + folder.resolve("a")
                            + "' USING parquet SELECT id, id * 7919 % 15013 k, nullif(id % 7, 3) g, string(id % 999) s FROM range(0, 20000, 1, 2)",
                    "INSERT OVERWRITE DIRECTORY '" + folder.resolve("b")
                            + "' USING parquet SELECT id k, id * 3 w FROM range(0, 15013, 1, 2)");
        }
    }

    @BeforeEach
    void readTables() {
        session.view(folder.resolve("a"));
        session.view(folder.resolve("b"));
    }

    @AfterEach
    void close() {
        session.spark().catalog().clearCache();
        session.close();
    }

    @ParameterizedTest
    @EnumSource
    void theSameRowsArePicked(Use use) {
        // With no shuffle, EXPLAIN makes the final plan, and the order of a sort's ties is then the GPU's.
        for (String sql : use == Use.EXPLAIN_AND_CHECKPOINT ? QUERIES.subList(0, QUERIES.size() - 1) : QUERIES) {
            long before = Session.device().submissions();
            session.compareInOrder(sql, () -> {
                session.spark().catalog().clearCache();
                return use.picker.apply(session.spark().sql(sql));
            });
            assertTrue(!sql.contains("REPARTITION") || Session.device().submissions() > before, sql);
        }
    }

    @Test
    void foreachPartitionSeesSparksPartitionsAlsoIfTheFirstPlanIsFinal() {
        session.set("spark.sql.adaptive.enabled", false);
        theSameRowsArePicked(Use.FOREACH_PARTITION);
    }

    @Test
    void aShuffleThatOnlyOneOfItsReadersSamplesIsSparksForBoth() {
        session.compareInOrder("a union", () -> {
            Dataset<Row> groups = session.spark().sql(QUERIES.get(3));
            return groups.union(groups.sample(0.1, 42)).orderBy("id");
        });
    }

    @Test
    void observeCountsTheRowsThatALimitReads() {
        Supplier<Object> observed = () -> {
            Observation rows = new Observation();
            session.spark()
                    .table("b")
                    .observe(rows, functions.count("*").as("n"))
                    .where("w % 2 = 0")
                    .limit(5)
                    .collectAsList();
            return assertDoesNotThrow(rows::getAsJava);
        };
        assertEquals(session.withoutPlugin(observed), observed.get());
    }
}
