package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.planner.place.Reasons;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.BloomFilterExec;
import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A filtered table's keys thin out a large one before its shuffle, and change neither an answer nor an error. */
class JoinFiltersTest {
    private static final int SALES = 40_000;
    private static final String FACTOR = "spark.sql.sources.fileCompressionFactor";
    private static final String JOIN = "SELECT s.n, i.n FROM sales s JOIN items i ON s.k = i.k WHERE i.kind = 3";

    // Only the hint broadcasts, so the other join is shuffled.
    private static final String STAR = """
            SELECT /*+ BROADCAST(a, b) */ s.n, r.note, a.n FROM sales s JOIN sales r ON s.n = r.n
            JOIN kinds a ON s.kind = a.kind JOIN kinds b ON s.k = b.k WHERE a.n < 4 AND b.n > 100""";

    private static final String TWIN_FILTERS = """
            SELECT /*+ BROADCAST(a, b) */ s.n, r.note FROM sales s JOIN sales r ON s.n = r.n
            JOIN kinds a ON s.kind = a.kind JOIN kinds b ON s.k = b.k
            WHERE a.n < 99 AND b.n < 99 AND a.k IS NOT NULL AND b.kind IS NOT NULL""";

    @TempDir
    static Path folder;

    private final Session session = new Session().set(FACTOR, 2000).set("spark.sql.autoBroadcastJoinThreshold", -1);

    @BeforeAll
    static void writeTables() {
        String columns = """
                SELECT n, int(n % 20) kind, int(n % 2) half, k, string(k) name, date_from_unix_date(int(k)) day,
                  CAST(k AS DECIMAL(25, 2)) amount, IF(k = 3, -0D, k) real, md5(string(n)) note FROM""";
        try (Session writer = new Session()) {
            writer.withoutPlugin(() -> {
                var sales = writer.spark()
                        .sql(columns + " (SELECT id n, nullif(pmod(hash(id), 2000), 7) k FROM range(0, " + SALES
                                + ", 1, 2))");
                sales.write().parquet(folder.resolve("sales").toString());
                sales.write()
                        .partitionBy("half")
                        .parquet(folder.resolve("halves").toString());
                writer.spark()
                        .sql(columns + " (SELECT id n, nullif(id, 23) k FROM range(0, 2000, 1, 2))")
                        .write()
                        .parquet(folder.resolve("items").toString());
                writer.spark()
                        .sql("SELECT id n, int(id) kind, id * 2 k FROM range(0, 300, 1, 1)")
                        .write()
                        .parquet(folder.resolve("kinds").toString());
                return writer;
            });
        }
    }

    @BeforeEach
    void readTables() {
        session.view(folder.resolve("sales"));
        session.view(folder.resolve("halves"));
        session.view(folder.resolve("items"));
        session.view(folder.resolve("kinds"));
    }

    @AfterEach
    void closeSession() {
        session.close();
    }

    private static boolean isFiltered(Result result) {
        return result.nodes().stream().anyMatch(node -> node.simpleString(99).contains("might_contain"));
    }

    private void assertThinned(String sql) {
        Result result = session.compare(sql).assertOnGpu();
        assertFalse(result.rows().isEmpty());
        assertEquals(2, Set.copyOf(result.nodes(BloomFilterExec.class)).size(), result::plan);
        assertTrue(
                result.stages().stream()
                        .anyMatch(stage -> stage.simpleString(99).contains("might_contain")),
                result::plan);
        long largestShuffle = result.nodes(WebGpuExchangeExec.class).stream()
                .mapToLong(exchange -> exchange.longMetric("numOutputRows").value())
                .max()
                .orElseThrow();
        assertTrue(largestShuffle < SALES / 10, largestShuffle + " rows were shuffled");
    }

    @ParameterizedTest
    @CsvSource({"k, true", "k, false", "name, true", "day, true", "amount, true"})
    void fewRowsAreShuffled(String key, boolean adaptive) {
        session.set("spark.sql.adaptive.enabled", adaptive);
        assertThinned("SELECT s.n, i.n FROM sales s JOIN items i ON s.%s = i.%1$s WHERE i.kind = 3".formatted(key));
    }

    @Test
    void explainSaysWhereTheFilterComesFrom() {
        assertEquals(
                Set.of("the plugin adds this filter for a join, and sets its bits on the CPU"),
                session.query(JOIN).nodes(BloomFilterExec.class).stream()
                        .map(node -> Reasons.forUser(node).orElseThrow())
                        .collect(Collectors.toSet()));
    }

    @Test
    void theKeysComeFromBeneathAnotherJoin() {
        assertThinned("""
                SELECT j.name, count(*), sum(h.amount) FROM items j JOIN items i ON j.n = i.half JOIN halves h ON i.k = h.k
                WHERE i.kind = 3 AND h.n > i.kind GROUP BY j.name""");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void smallTablesThatAreJoinedLaterThinOutAShuffle(boolean adaptive) {
        Result result = session.set("spark.sql.adaptive.enabled", adaptive)
                .compare(STAR)
                .assertOnGpu();

        assertFalse(result.rows().isEmpty());
        assertEquals(4, Set.copyOf(result.nodes(BloomFilterExec.class)).size(), result::plan);
        assertTrue(
                result.nodes(WebGpuExchangeExec.class).stream()
                        .anyMatch(exchange -> exchange.output().size() == 3
                                && exchange.longMetric("numOutputRows").value() < SALES / 40),
                result::plan);
    }

    @Test
    void anErrorBetweenAShuffleAndASmallTableIsStillRaised() {
        assertEquals(
                Optional.of("DIVIDE_BY_ZERO"),
                session.compare(STAR.replace("s.n = r.n", "s.n = r.n AND s.n / (r.kind - 9) <> 0.3"))
                        .error());
    }

    @Test
    void groupsThatNoKeyMatchesAreNeverMade() {
        assertThinned("""
                SELECT s.n FROM sales s JOIN items i ON s.k = i.k
                WHERE i.kind = 3 AND s.amount > (SELECT 0.2 * avg(amount) FROM sales WHERE k = i.k)""");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(IF(k = 4, 9223372036854775807, 1))",
                "sum(k)",
                "avg(amount) * max(amount)",
                "max(n / (k - 4))"
            })
    void aGroupThatCanFailIsStillMade(String value) {
        session.set("spark.sql.adaptive.enabled", false);
        assertFalse(isFiltered(session.compare(
                "SELECT v FROM (SELECT k, %s v FROM sales GROUP BY k) JOIN items USING (k) WHERE kind = 3"
                        .formatted(value))));
    }

    @Test
    void aJoinOnWhatAnAggregateComputesHasNone() {
        assertFalse(
                isFiltered(
                        session.compare(
                                "SELECT c FROM (SELECT max(k) k, count(*) c FROM sales GROUP BY name) JOIN items USING (k) WHERE kind = 3")));
    }

    @Test
    void noKeyLeavesNoRow() {
        session.set("spark.sql.adaptive.enabled", false);
        assertTrue(isFiltered(session.compare(JOIN + " AND i.n = 4").assertOnGpu()));
    }

    @Test
    void anExecutorWithNoDeviceTestsTheFilterToo() {
        session.compareWithNoDevice(JOIN + " ORDER BY s.n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT s.n, i.n FROM sales s LEFT JOIN (SELECT * FROM items WHERE kind = 3) i ON s.k = i.k",
                "SELECT s.n, i.n FROM sales s JOIN items i ON s.k <=> i.k WHERE i.kind = 3",
                "SELECT s.n, i.n FROM sales s JOIN items i ON s.real = i.real WHERE i.kind = 3",
                "SELECT s.n, i.n FROM sales s JOIN items i ON s.k = i.k",
                "SELECT s.n, i.n FROM halves s JOIN items i ON s.k = i.k WHERE i.kind = 3 AND s.half = 1",
                "SELECT /*+ BROADCAST(i) */ s.n, i.n FROM sales s JOIN items i ON s.k = i.k WHERE i.kind = 3",
                "SELECT /*+ BROADCAST(a) */ s.n FROM sales s JOIN kinds a ON s.kind = a.kind WHERE a.n < 4",
                "SELECT /*+ BROADCAST(i) */ r.k FROM sales s JOIN sales r ON s.n = r.n JOIN items i ON s.k = i.k WHERE i.kind = 3",
                "SELECT /*+ BROADCAST(a) */ r.k FROM sales s JOIN sales r ON s.n = r.n LEFT JOIN kinds a ON s.k = a.k AND a.n < 4",
                "SELECT s.n, spark_partition_id() FROM sales s JOIN items i ON s.k = i.k WHERE i.kind = 3",
                "SELECT s.n FROM sales s JOIN items i ON s.k = i.k WHERE i.kind = 3 LIMIT 5",
                "SELECT first(s.n) FROM sales s JOIN items i ON s.k = i.k WHERE i.kind = 3"
            })
    void otherJoinsHaveNone(String sql) {
        assertFalse(isFiltered(session.compare(sql)));
    }

    @Test
    void anErrorInARowWithNoMatchIsStillRaised() {
        assertEquals(
                Optional.of("DIVIDE_BY_ZERO"),
                session.compare(JOIN + " AND s.n / (s.k - 4) > 0").error());
    }

    @ParameterizedTest
    @CsvSource({
        "spark.sql.optimizer.runtime.bloomFilter.enabled, false",
        "spark.sql.autoBroadcastJoinThreshold, 1g",
        "spark.sql.files.ignoreCorruptFiles, true",
        FACTOR + ", 1",
        "spark.webgpu.placement, explain",
        "spark.webgpu.adapter, no such card"
    })
    void aSettingOrASmallTableRulesItOut(String key, String value) {
        assertFalse(isFiltered(session.set(key, value).compare(JOIN)));
    }

    @Test
    void sparkMergesTwoFiltersFromTheSameRows() {
        assertTrue(session.compare(TWIN_FILTERS).plan().contains("mergedValue"));
    }

    @ParameterizedTest
    @ValueSource(strings = {JOIN, TWIN_FILTERS})
    void aFilterIsTakenOutOfAQueryThatWasPlannedBeforeItsCheckpoint(String sql) {
        session.set("spark.sql.shuffle.partitions", 8)
                .set("spark.sql.adaptive.coalescePartitions.minPartitionSize", "50k");
        session.compareInOrder(sql, () -> {
            Dataset<Row> joined = session.spark().sql(sql);
            joined.queryExecution().executedPlan();
            return joined.localCheckpoint().sample(0.5, 1);
        });
    }

    @Test
    void thereIsNoneWithThePluginOff() {
        assertFalse(isFiltered(session.set(Setting.ENABLED.key(), false).query(JOIN)));
    }
}
