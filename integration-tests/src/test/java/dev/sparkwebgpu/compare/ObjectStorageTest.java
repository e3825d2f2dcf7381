package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.benchmark.SlowFileSystem;
import dev.sparkwebgpu.benchmark.SlowFileSystem.Traffic;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts the requests of our Parquet reader and of Spark's. */
class ObjectStorageTest {
    private final Session session = new Session();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        session.close();
    }

    private Dataset<Row> written(String rows, Map<String, String> options) {
        return session.withoutPlugin(() -> {
            session.spark().sql(rows).write().mode("overwrite").options(options).parquet(folder.toString());
            return session.spark().read().options(SlowFileSystem.OPTIONS).parquet("slow:" + folder);
        });
    }

    /** Returns our traffic, which has at most this share of Spark's requests. */
    private Traffic compare(double share, Supplier<Dataset<Row>> query) {
        SlowFileSystem.takeTraffic();
        Result expected = session.withoutPlugin(() -> session.query(query));
        Traffic sparks = SlowFileSystem.takeTraffic();
        Result result = session.compare("slow", expected, query).assertAllOnGpu();
        Traffic ours = SlowFileSystem.takeTraffic();
        assertEquals(0, result.total("sparkDecodedRows"));
        assertTrue(
                ours.requests() > 0 && ours.requests() <= share * sparks.requests(),
                () -> ours + " against Spark's " + sparks);
        return ours;
    }

    @Test
    void farChunksAreReadSideBySideAndNearOnesAsOne() {
        assumeTrue(Session.IS_SPARK_4);
        Dataset<Row> table = written(
                "SELECT id a, xxhash64(id) b, id + 1 c, xxhash64(id, 1) d, id % 7 e, id % 5 f, id % 3 g FROM range(0, 60000, 1, 1)",
                Map.of());
        assertTrue(compare(1, () -> table.selectExpr("sum(a + c + e + g)")).mostAtOnce() > 1);
        compare(1, () -> table.selectExpr("max(hash(*))"));
    }

    @Test
    void rowGroupsAndPagesThatAFilterPrunes() {
        Dataset<Row> table = written(
                "SELECT id, xxhash64(id) x, 'v' || id % 9 s FROM range(0, 60000, 1, 1)",
                Map.of("parquet.block.size", "300000", "parquet.page.size", "8000"));
        compare(
                0.5,
                () -> table.where("(id BETWEEN 100 AND 200 OR id > 40000) AND s = 'v3'")
                        .selectExpr("x + 1"));
    }

    @Test
    void aSmallFileTakesItsStatusAndOneRead() {
        Dataset<Row> table = written("SELECT id, -id x, string(id) s FROM range(0, 400, 1, 4)", Map.of());
        assertEquals(
                2 * 4,
                compare(0.5, () -> table.where("id % 2 = 0").selectExpr("id + 1", "s"))
                        .requests());
    }
}
