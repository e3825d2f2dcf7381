package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark plans a join's table a second time to prune the other side's partitions, and placement may differ between the two. */
class DynamicPruningTest {
    private static final String ADAPTIVE = "spark.sql.adaptive.enabled";
    private static final String JOIN =
            "SELECT /*+ BROADCAST(d) */ max(name), sum(price * price * price) FROM facts JOIN (%s) d USING (k)";
    private static final String PLAIN = "SELECT k, name FROM dims WHERE n > 8";

    @TempDir
    static Path folder;

    private final Session session = new Session();

    @BeforeAll
    static void writeTables() {
        try (Session writer = new Session()) {
            writer.withoutPlugin(() -> {
                writer.spark()
                        .sql("SELECT CAST(id / 7 AS decimal(9, 2)) price, int(id % 10) k FROM range(0, 60000, 1, 1)")
                        .write()
                        .partitionBy("k")
                        .parquet(folder.resolve("facts").toString());
                writer.spark()
                        .sql("SELECT int(id) k, id + 1 n, 'name ' || id name FROM range(0, 3000, 1, 1)")
                        .write()
                        .parquet(folder.resolve("dims").toString());
                return writer;
            });
        }
    }

    @BeforeEach
    void readTables() {
        List.of("facts", "dims").forEach(table -> session.view(folder.resolve(table)));
    }

    @AfterEach
    void close() {
        session.close();
    }

    private Result assertPruned(String table) {
        Result result = session.compare(JOIN.formatted(table)).assertOnGpu();
        assertEquals(
                List.of(2L),
                result.nodes(FileSourceScanExec.class).stream()
                        .filter(scan -> scan.metrics().contains("numPartitions"))
                        .map(scan -> scan.longMetric("numPartitions").value())
                        .toList(),
                result::plan);
        return result;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTableThatIsAllOnTheGpuIsReadOnce(boolean adaptive) {
        session.set(ADAPTIVE, adaptive);
        Result result = assertPruned(PLAIN).assertAllOnGpu();
        assertEquals(1, result.nodes(ReusedExchangeExec.class).size(), result::plan);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTableThatTheGpuTakesOnlyToPackItsBroadcast(boolean adaptive) {
        session.set(ADAPTIVE, adaptive).placeByCost(1000);
        assertPruned(PLAIN);
    }

    /** At the first factor, a table is worth a stage only as a part of its query. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                PLAIN,
                "SELECT k, upper(name) || CAST(n * 1.5 * n AS string) name FROM dims WHERE n > 8",
                "SELECT k, max(upper(name)) name FROM dims WHERE n > 8 GROUP BY k",
                "SELECT k, name FROM dims WHERE n > 8 AND n * 1.5 * n > 2 AND upper(name) <> $ON_SPARK"
            })
    void underAdaptiveExecutionATableOfAnySizeIsReadOnce(String table) {
        for (double factor : new double[] {40, 300, Session.HUGE}) {
            session.placeByCost(factor);
            Result result = assertPruned(table.replace("$ON_SPARK", Detours.onSpark("name")));
            assertEquals(1, result.nodes(ReusedExchangeExec.class).size(), result::plan);
        }
    }
}
