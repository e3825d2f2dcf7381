package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.planner.operator.WindowChainRule;
import dev.sparkwebgpu.planner.translate.WindowChain;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows and group limits against Spark's. The column {@code n} numbers the rows, and breaks ties where they would show. */
class WindowTest {
    private static final String RANKS = "row_number() OVER w, rank() OVER w, dense_rank() OVER w";
    private static final List<String> FRAMES = List.of(
            "",
            "ROWS UNBOUNDED PRECEDING",
            "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
            "ROWS BETWEEN 3 PRECEDING AND 2 FOLLOWING",
            "ROWS BETWEEN 70 PRECEDING AND 2 PRECEDING",
            "ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING",
            "ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING",
            "RANGE BETWEEN CURRENT ROW AND CURRENT ROW",
            "RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING");
    // Most rows are in one partition, most of those are peers, and the other partitions are small.
    private static final String SKEWED = "PARTITION BY IF(n % 5 = 0, byte0, 7) ORDER BY IF(n % 3 = 0, short0, 0)";

    @TempDir
    static Path folder;

    // Spark's radix sort moves null keys that tie.
    private final Session session = new Session().set("spark.sql.sort.enableRadixSort", false);

    @BeforeAll
    static void writeTable() {
        Session.writeEdgeValues(folder.resolve("t"), Long.getLong("sparkwebgpu.seed", 47), 1200);
    }

    @BeforeEach
    void readTable() {
        session.view(folder.resolve("t"));
    }

    @AfterEach
    void close() {
        session.close();
    }

    private Result compareOnGpu(String sql) {
        Result result = session.compare(sql).assertAllOnGpu();
        assertEquals(
                List.of(),
                result.nodes().stream().filter(WindowChain::isCandidate).toList(),
                result::plan);
        assertTrue(
                windowStages(result)
                        .allMatch(stage -> stage.longMetric("gpuBatches").value() > 0),
                result::plan);
        assertTrue(windowStages(result).findAny().isPresent(), result::plan);
        return result;
    }

    private static Stream<WebGpuStageExec> windowStages(Result result) {
        return result.stages().stream().filter(stage -> stage.compiler() == WindowChainRule.INSTANCE);
    }

    /** {@code -Dsparkwebgpu.allWindows=true} asks for all. */
    private static Stream<Arguments> firstOrAll(int first, Arguments... cases) {
        return Stream.of(cases).limit(Boolean.getBoolean("sparkwebgpu.allWindows") ? cases.length : first);
    }

    private static String each(List<String> items, String form) {
        return items.stream().map(form::formatted).collect(Collectors.joining(", "));
    }

    static Stream<Arguments> ranksByEveryTypeOfKey() {
        return firstOrAll(
                2,
                arguments("PARTITION BY bool0, float0 ORDER BY str0 DESC, dec4"),
                arguments("ORDER BY double0 DESC NULLS FIRST, date0"),
                arguments("PARTITION BY bool0, byte0 ORDER BY float0 DESC, str0"),
                arguments("PARTITION BY double0 ORDER BY bool1 NULLS LAST, bin0"),
                arguments("PARTITION BY str0 ORDER BY double0, dec4 DESC"),
                arguments("PARTITION BY float0, date0 ORDER BY ts0"),
                arguments("PARTITION BY dec0 ORDER BY short0, int0, long0, ntz0"),
                arguments("ORDER BY dec1 DESC NULLS FIRST"));
    }

    @ParameterizedTest
    @MethodSource
    void ranksByEveryTypeOfKey(String window) {
        session.set(Setting.BATCH_ROWS.key(), 300);
        compareOnGpu("SELECT n, %s FROM t WINDOW w AS (%s)".formatted(RANKS, window));
    }

    static Stream<Arguments> everyFrame() {
        return firstOrAll(1, arguments(true, 150), arguments(false, 100_000), arguments(false, 37));
    }

    @ParameterizedTest
    @MethodSource
    void everyFrame(boolean ansi, int batchRows) {
        session.set("spark.sql.ansi.enabled", ansi).set(Setting.BATCH_ROWS.key(), batchRows);
        String calls = Stream.of("count(int0)", "sum(int0)", "avg(short1)", "max(str0)")
                .map(function -> each(FRAMES, function + " OVER (" + SKEWED.replace("%", "%%") + " %s)"))
                .collect(Collectors.joining(", "));
        compareOnGpu("SELECT n, %s, %s FROM t WINDOW w AS (%s)".formatted(RANKS, calls, SKEWED));
    }

    static Stream<Arguments> everyTypeOfValue() {
        return firstOrAll(
                1,
                arguments(DeviceProfile.INVOCATIONS_128, "RANGE UNBOUNDED PRECEDING"),
                arguments(DeviceProfile.WEBGPU_DEFAULTS, "ROWS BETWEEN 4 PRECEDING AND 1 PRECEDING"));
    }

    @ParameterizedTest
    @MethodSource
    void everyTypeOfValue(DeviceProfile profile, String frame) {
        profile.applyTo(session.spark());
        session.set(Setting.BATCH_ROWS.key(), 300);
        String picks = each(
                List.of("bool0", "byte0", "long0", "float0", "double0", "dec1", "dec4", "bin0", "ts0"),
                "min(%1$s) OVER w, max(%1$s) OVER w");
        String sums = each(List.of("dec0", "dec1", "dec3", "int0"), "sum(%1$s) OVER w, avg(%1$s) OVER w");
        compareOnGpu("""
                SELECT n, %s, %s, count(*) OVER w, first(str0) OVER w, first(int0, true) OVER w, last(dec1) OVER w,
                  sum(long0 DIV 10000) OVER w, sum(IF(n %% 20 = 0 AND abs(double0) >= double('inf'), double0, int0 / 4)) OVER w
                FROM t WINDOW w AS (%s %s)""".formatted(picks, sums, SKEWED, frame));
    }

    static Stream<Arguments> lagAndLead() {
        return firstOrAll(1, arguments(100), arguments(100_000));
    }

    @ParameterizedTest
    @MethodSource
    void lagAndLead(int batchRows) {
        session.set(Setting.BATCH_ROWS.key(), batchRows);
        compareOnGpu("""
                SELECT n, lag(str0) OVER w, lead(dec1, 2, 1.5) OVER w, lag(double0, 40, double1) OVER w,
                  lead(bool0, -3) OVER w, lag(dec4, 0) OVER w, lead(array(int0, int1), 17) OVER w, lag(1, 1, 2) OVER w
                FROM t WINDOW w AS (%s)""".formatted(SKEWED));
    }

    static Stream<Arguments> groupLimits() {
        return firstOrAll(
                3,
                arguments("row_number", "PARTITION BY n - n % 10 DIV 9", 1),
                arguments("dense_rank", "PARTITION BY str0", 2),
                arguments("rank", "", 9),
                arguments("rank", "PARTITION BY bool0", 40),
                arguments("row_number", "PARTITION BY byte0 % 20", 1));
    }

    @ParameterizedTest
    @MethodSource
    void groupLimits(String function, String partitions, int limit) {
        session.set(Setting.BATCH_ROWS.key(), 200);
        Result result = compareOnGpu("""
                SELECT * FROM (SELECT n, str1, %s() OVER w r, sum(int0) OVER (%s ORDER BY short0 %% 9 DESC ROWS UNBOUNDED PRECEDING)
                FROM t WINDOW w AS (%2$s ORDER BY short0 %% 9 DESC)) WHERE r <= %s""".formatted(function, partitions, limit));
        assertTrue(result.plan().contains("GroupLimit["), result::plan);
    }

    @Test
    void aPartialLimitDropsRowsBeforeTheShuffle() {
        Result result = compareOnGpu(
                "SELECT * FROM (SELECT n, row_number() OVER (PARTITION BY bool0 ORDER BY int0) r FROM t) WHERE r <= 2");
        WebGpuStageExec scanning = result.stages().get(result.stages().size() - 1);
        assertEquals(result.rows().size(), scanning.longMetric("numOutputRows").value(), result::plan);
    }

    static Stream<Arguments> theLatestRowOfEachKeyStaysInColumnsUpToTheJoin() {
        return firstOrAll(1, arguments(true), arguments(false));
    }

    @ParameterizedTest
    @MethodSource
    void theLatestRowOfEachKeyStaysInColumnsUpToTheJoin(boolean adaptive) {
        session.set("spark.sql.adaptive.enabled", adaptive)
                .set("spark.sql.autoBroadcastJoinThreshold", -1)
                .run("CREATE TABLE u USING parquet AS SELECT id - id % 20 DIV 19 id, hash(id) updated, int(id % 900) n"
                        + " FROM range(0, 6000, 1, 2)");
        Result result = compareOnGpu("""
                SELECT bool0, count(*), sum(updated) FROM t JOIN (
                  SELECT *, row_number() OVER (PARTITION BY id ORDER BY updated DESC) r FROM u) USING (n)
                WHERE r = 1 GROUP BY 1 ORDER BY 1""");
        assertEquals(1, result.nodes(ColumnarToRowTransition.class).size(), result::plan);
        assertEquals(List.of(), result.nodes(RowToColumnarExec.class), result::plan);
        assertEquals(1, windowStages(result).count(), result::plan);
    }

    @Test
    void aPartitionFarOverTheBudget() {
        session.set(Setting.MEMORY_LIMIT.key(), "2m");
        compareOnGpu("""
                SELECT count(*), sum(hash(*)) FROM (
                  SELECT id, %s, sum(id) OVER w, avg(id) OVER (PARTITION BY id < 50), lag(id, 100) OVER w,
                    min(hash(id)) OVER w
                  FROM range(0, 30000, 1, 1) WINDOW w AS (PARTITION BY id < 50 ORDER BY id DIV 7000 + id DIV 29900 * id))""".formatted(RANKS));
    }

    @Test
    void floatSumsAreTheSameAtAnyBatchSizeAndAsGoodAsExact() {
        Random random = new Random(3);
        List<Row> rows = IntStream.range(0, 500)
                .mapToObj(row ->
                        RowFactory.create(row, Math.scalb(random.nextDouble() - 0.5, random.nextInt(1 + row) / 3)))
                .toList();
        session.spark()
                .createDataFrame(rows, StructType.fromDDL("n int, x double"))
                .createOrReplaceTempView("u");
        List<String> exact = new ArrayList<>();
        BigDecimal sum = BigDecimal.ZERO;
        for (Row row : rows) {
            sum = sum.add(new BigDecimal(row.getDouble(1)));
            exact.add("(" + sum.doubleValue() + ")");
        }
        for (int batchRows : List.of(1000, 64)) {
            session.set(Setting.BATCH_ROWS.key(), batchRows);
            assertEquals(
                    exact,
                    session.query("SELECT sum(x) OVER (ORDER BY n) FROM u")
                            .assertAllOnGpu()
                            .rows());
        }
    }

    /** The device has given the first chunks when it meets the large values, and Spark goes on after those. */
    static Stream<Arguments> aSumOverflowsWhereSparksDoes() {
        return firstOrAll(
                2,
                arguments("BIGINT", "9223372036854775807", true),
                arguments("DECIMAL(38, 0)", "9".repeat(38), false),
                arguments("BIGINT", "9223372036854775807", false),
                arguments("DECIMAL(38, 0)", "9".repeat(38), true));
    }

    @ParameterizedTest
    @MethodSource
    void aSumOverflowsWhereSparksDoes(String type, String most, boolean ansi) {
        session.set("spark.sql.ansi.enabled", ansi).set(Setting.BATCH_ROWS.key(), 32);
        for (int next : List.of(1, -1)) {
            Result result = session.compare("""
                    SELECT * FROM (
                      SELECT id, sum(x) OVER (ORDER BY id), try_sum(x) OVER (ORDER BY id ROWS 2 PRECEDING)
                      FROM (SELECT id, CAST(CASE id WHEN 70 THEN %s WHEN 71 THEN %s WHEN 72 THEN -1 ELSE 0 END AS %s) x
                        FROM range(0, 100, 1, 1))) WHERE id %% 3 > 0""".formatted(most, next, type));
            assertEquals(ansi && next > 0, result.error().isPresent(), result::message);
            assertTrue(result.error().isPresent() || (result.gpuBatches() > 0 && result.replayedBatches() > 0));
        }
    }

    @Test
    void onlyTheFlaggedPartitionsAreReplayed() {
        session.set(Setting.BATCH_ROWS.key(), 100);
        Result result = session.compare("SELECT n, " + Detours.replayedIf("m = 603", "m")
                + " FROM (SELECT n, lag(n) OVER (PARTITION BY n DIV 10 ORDER BY n) m FROM t)");
        assertEquals(1, result.replayedBatches(), result::plan);
    }

    @Test
    void aFrameTooWideForTheBudgetIsReplayed() {
        session.set(Setting.MEMORY_LIMIT.key(), "512k");
        Result result = session.compare("SELECT id, lag(id, 4000) OVER (ORDER BY id) FROM range(0, 6000, 1, 1)");
        assertEquals(1, result.replayedBatches(), result::plan);
    }

    @Test
    void noRowsGiveNoRows() {
        session.set("spark.sql.adaptive.enabled", false);
        Result result = session.compare(
                        "SELECT count(*) OVER (), rank() OVER (PARTITION BY str0 ORDER BY n) FROM t WHERE n + 1 < 0")
                .assertAllOnGpu();
        assertEquals(2, windowStages(result).count(), result::plan);
    }

    static Stream<Arguments> rangesWithOffsets() {
        return firstOrAll(
                3,
                arguments("IF(n % 9 = 0 AND n < 400, NULL, n DIV 3 + hash(n) % 4) DESC", "2", "40"),
                arguments(
                        "timestamp'2024-03-30 22:00:00' + make_dt_interval(0, 0, n % 500) NULLS LAST",
                        "INTERVAL 7 MINUTES", "INTERVAL 60 MINUTES"),
                arguments("CAST(hash(n) % 1000 / 100 AS DECIMAL(3, 2))", "0.05", "0.5"),
                arguments("IF(n % 7 = 0 AND abs(double0) > 1, double0, n / 7) DESC NULLS FIRST", "0.5", "9"),
                arguments("date'2024-01-20' + int(n DIV 5)", "INTERVAL '1' MONTH", "INTERVAL '2' MONTH"),
                arguments("date'2024-01-20' + int(n DIV 5) DESC", "INTERVAL '1' DAY", "INTERVAL '3' DAY"));
    }

    @ParameterizedTest
    @MethodSource
    void rangesWithOffsets(String order, String near, String far) {
        session.set(Setting.BATCH_ROWS.key(), 150).set("spark.sql.session.timeZone", "Europe/Berlin");
        String calls = Stream.of(
                        "N PRECEDING AND CURRENT ROW",
                        "F PRECEDING AND N PRECEDING",
                        "N PRECEDING AND F FOLLOWING",
                        "UNBOUNDED PRECEDING AND N PRECEDING",
                        "N FOLLOWING AND UNBOUNDED FOLLOWING")
                .map(frame -> "(PARTITION BY n %% 8 = 0 ORDER BY %s RANGE BETWEEN %s)"
                        .formatted(order, frame.replaceAll("\\bN\\b", near).replaceAll("\\bF\\b", far)))
                .map(window -> "sum(int0) OVER %1$s, nth_value(n, 2) OVER %1$s".formatted(window))
                .collect(Collectors.joining(", "));
        compareOnGpu("SELECT n, " + calls + " FROM t");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLimitThatOverflowsIsLeftToSpark(boolean ansi) {
        session.set("spark.sql.ansi.enabled", ansi).set(Setting.BATCH_ROWS.key(), 150);
        Result result = session.compare(
                "SELECT n, count(*) OVER (ORDER BY 2147482000 + n RANGE BETWEEN CURRENT ROW AND 600 FOLLOWING) FROM t");
        assertTrue(result.replayedBatches() > 0, result::plan);
    }

    @Test
    void nthValuesAndNeighboursThatAreNotNull() {
        session.set(Setting.BATCH_ROWS.key(), 150);
        String calls = Stream.of("nth_value(str0, 3)", "nth_value(dec1, 170)", "nth_value(int0, 1) IGNORE NULLS")
                .map(function -> each(FRAMES, function + " OVER (" + SKEWED.replace("%", "%%") + " %s)"))
                .collect(Collectors.joining(", "));
        compareOnGpu("""
                SELECT n, %s, lag(nullif(bool0, false)) IGNORE NULLS OVER w, lead(IF(n %% 400 = 7, str0, NULL), 1, str1) IGNORE NULLS OVER w
                FROM t WINDOW w AS (%s)""".formatted(calls, SKEWED));
    }

    @Test
    void variancesOverFrames() {
        session.set(Setting.BATCH_ROWS.key(), 150);
        String calls = each(
                        FRAMES, "float(var_pop(short1) OVER (W %1$s)), float(stddev(1e4 + n %% 50 / 7) OVER (W %1$s))")
                .replace("(W ", "(" + SKEWED + " ");
        compareOnGpu("SELECT n, " + calls + " FROM t");
    }

    @Test
    void othersStayWithSpark() {
        Result result = session.compare("""
                SELECT skewness(n) OVER (PARTITION BY bool0), lag(int0, 2) IGNORE NULLS OVER (ORDER BY n DESC),
                  count(*) OVER (ORDER BY -n ROWS 2000000000 PRECEDING) FROM t""").assertOnGpu();
        assertEquals(3, result.nodes(WindowExec.class).size(), result::plan);
        assertEquals(
                Set.of(
                        "skewness is not supported over a window",
                        "lag: IGNORE NULLS is supported only with an offset of 1",
                        "a frame has an offset of over a billion rows"),
                Set.copyOf(result.reasons()));
    }

    @Test
    void rowsWithNoColumns() {
        session.set(Setting.BATCH_ROWS.key(), 300);
        compareOnGpu("SELECT count(*) OVER () FROM t");
    }

    @Test
    void aTextTooLongToCompareIsReplayed() {
        Result result = session.compare("SELECT hash(max(repeat('a', %s) || id) OVER ()) FROM range(0, 3, 1, 1)"
                .formatted(Flag.LONGEST_TEXT_BYTES));
        assertEquals(
                1,
                windowStages(result)
                        .mapToLong(stage -> stage.longMetric("replayedBatches").value())
                        .sum(),
                result::plan);
    }

    @Test
    void anExecutorWithNoDeviceUsesSparksWindow() {
        session.compareWithNoDevice("""
                SELECT n, r + 1 FROM (SELECT n, rank() OVER (PARTITION BY bool0 ORDER BY byte0) r FROM t)
                WHERE r < 30 ORDER BY n""");
    }
}
