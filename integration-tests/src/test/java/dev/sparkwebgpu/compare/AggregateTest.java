package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates against Spark's, over edge values, at every cardinality, and where Spark must take over. */
class AggregateTest {
    private static final List<String> COLUMNS = List.of(EdgeValues.SCHEMA.fieldNames()).stream()
            .filter(name -> !name.endsWith("1") || name.equals("dec1"))
            .toList();

    private static Session withEdgeValues(DeviceProfile profile) {
        Session session = new Session(profile).set(Setting.BATCH_ROWS.key(), 700);
        session.spark()
                .createDataFrame(new EdgeValues(11, false).rows(3000), EdgeValues.SCHEMA)
                .createOrReplaceTempView("edges");
        return session.run("CREATE TABLE t USING parquet AS SELECT /*+ COALESCE(1) */ * FROM edges");
    }

    private static String each(List<String> columns, String form) {
        return columns.stream().map(form::formatted).collect(Collectors.joining(", "));
    }

    private static Result assertAggregatedOnGpu(Result result) {
        assertEquals(List.of(), result.assertAllOnGpu().nodes(BaseAggregateExec.class), result::plan);
        return result;
    }

    @Test
    void keysOfEveryType() {
        try (Session session = withEdgeValues(DeviceProfile.ADAPTERS_OWN)) {
            for (String keys : List.of(
                    "bool0, byte0",
                    "short0",
                    "float0",
                    "double0",
                    "dec0, date0",
                    "dec4",
                    "str0",
                    "bin0, bool0",
                    "ts0, ntz0",
                    "long0, int0",
                    "make_ym_interval(byte0), make_dt_interval(byte1)",
                    String.join(", ", COLUMNS))) {
                assertGpuRan(session.compare("SELECT " + keys + ", count(*), sum(int1) FROM t GROUP BY " + keys));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t UNPIVOT (v FOR k IN (int0, int1, int0 AS int1))",
                "t LATERAL VIEW stack(5, 'a', int0, NULL, int1, 'b', int1, 'a', 7) AS k, v",
                "t LATERAL VIEW OUTER stack(3, '', int0, 'b', int1) AS k, v",
                "(SELECT try_element_at(array('a', NULL, 'b', 'a'), pmod(byte0, 7) + 1) k, int1 v FROM t)"
            })
    void keysFromATableOfLiteralsMayRepeatOrBeNull(String source) {
        try (Session session = withEdgeValues(DeviceProfile.ADAPTERS_OWN)) {
            assertGpuRan(session.compare("SELECT k, count(*), sum(v), max(k) FROM " + source + " GROUP BY k"));
        }
    }

    private static void assertGpuRan(Result result) {
        assertEquals(List.of(), result.assertOnGpu().nodes(BaseAggregateExec.class), result::plan);
    }

    @ParameterizedTest
    @ValueSource(strings = {"min(%1$s), max(%1$s), count(%1$s)", "first(%1$s), last(%1$s, true)"})
    void picksOfEveryType(String form) {
        try (Session session = withEdgeValues(DeviceProfile.ADAPTERS_OWN)) {
            // Null keys make the sort under Spark's aggregate unstable, and its first and last arbitrary.
            assertAggregatedOnGpu(
                    session.compare("SELECT nvl(byte1, 0), " + each(COLUMNS, form) + " FROM t GROUP BY 1"));
            assertAggregatedOnGpu(session.compare("SELECT " + each(COLUMNS, form) + " FROM t"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void sumsAndFilters(DeviceProfile profile) {
        try (Session session = withEdgeValues(profile).set("spark.sql.ansi.enabled", false)) {
            assertAggregatedOnGpu(session.compare("SELECT short1 % 40, "
                    + each(List.of("byte0", "int0", "dec0", "dec1", "dec2", "dec3"), "sum(%1$s), avg(%1$s)")
                    + """
                    , sum(long0), count_if(bool0), bool_and(bool0), bool_or(bool1), count(str0, int0),
                    sum(dec1) FILTER (WHERE bool1), first(int1) FILTER (WHERE bool0), last(int1) FILTER (WHERE bool1),
                    first(int1, true), count(*) FILTER (WHERE str0 > 'a'), min(double0) FILTER (WHERE byte0 > 100)
                    FROM t GROUP BY 1"""));
        }
    }

    /** Spark's answer depends on the order of the rows, so the device must find that it cannot know. */
    @ParameterizedTest
    @CsvSource({
        "BIGINT, 9223372036854775807, true",
        "BIGINT, 9223372036854775807, false",
        "'DECIMAL(38, 0)', 99999999999999999999999999999999999999, true",
        "'DECIMAL(38, 0)', 99999999999999999999999999999999999999, false"
    })
    void aSumOverflowsWhereSparksDoes(String type, String most, boolean ansi) {
        try (Session session = new Session().set("spark.sql.ansi.enabled", ansi).set(Setting.BATCH_ROWS.key(), 1)) {
            session.set("spark.sql.adaptive.enabled", false).set("spark.sql.shuffle.partitions", 1);
            for (String values : List.of("M, 1, -1", "-5, M, 1", "7, -M, -M, M, M", "1, M")) {
                session.run(
                        "DROP TABLE IF EXISTS t",
                        "CREATE TABLE t USING parquet AS SELECT 0 k, CAST(v AS %s) x FROM range(0, 1, 1, 1) LATERAL VIEW explode(array(%s)) AS v"
                                .formatted(type, values.replace("M", most)));
                for (String query : List.of(
                        "SELECT sum(x) FROM t",
                        "SELECT try_sum(x), try_avg(CAST(x AS DECIMAL(38, 0))) FROM t",
                        "SELECT sum(x), count(*) FROM t GROUP BY k")) {
                    assertFalse(session.compare(query).stages().isEmpty());
                }
            }
        }
    }

    @Test
    void largeValuesInManyGroupsStayOnTheGpu() {
        try (Session session = new Session()) {
            assertAggregatedOnGpu(session.compare(
                    "SELECT id % 5000, sum(id + 1000000000000000000) FROM range(0, 20000, 1, 1) GROUP BY 1"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(id), avg(id), first(id), count(s)",
                "max(s), last(s), count(DISTINCT id % 3)",
                "collect_list(id) FILTER (WHERE id % 2 = 0), collect_set(s), approx_count_distinct(id), max_by(array(id), s), bit_xor(id)",
                "percentile_approx(id, 0.4, 10), sum(id)",
                "median(id % 700), percentile(id * 1e20BD, 0.1) FILTER (WHERE id % 2 = 0)",
                "mode(id % 9, true), listagg(s)"
            })
    void sparkGoesOnFromTheStatesSoFar(String functions) {
        assumeTrue(Session.hasFunctionsOf(functions));
        try (Session session = new Session().set(Setting.BATCH_ROWS.key(), 1000)) {
            session.run("CREATE TABLE t USING parquet AS SELECT id, chr(97 + id % 3) s" + " FROM range(0, 9000, 1, 1)");
            Result result = session.compare("SELECT " + Detours.replayedIf("id = 4500", "s") + ", " + functions
                    + " FROM t WHERE id % 7 > 0 GROUP BY 1");
            assertTrue(result.gpuBatches() >= 4 && result.replayedBatches() > 0, result::plan);
        }
    }

    @ParameterizedTest
    @CsvSource({"count(*), false", "'sum(id / 4), first(id), max(k)', true"})
    void groupsThatOutgrowTheBudget(String functions, boolean partialSpills) {
        try (Session session = new Session().set(Setting.MEMORY_LIMIT.key(), "2m")) {
            session.run(
                    "CREATE TABLE t USING parquet AS SELECT id, md5(string(id * 7919 % 15000)) k FROM range(0, 40000, 1, 1)");
            Result result = session.compare("SELECT k, " + functions + " FROM t GROUP BY k");
            assertEquals(0, result.replayedBatches(), result::plan);
            assertEquals(15_000, result.rows().size());
            List<WebGpuStageExec> halves = result.stages().stream()
                    .filter(stage -> stage.operators().top() instanceof BaseAggregateExec)
                    .toList();
            SparkPlan partial = halves.get(1);
            assertEquals(partialSpills, partial.longMetric("spilledBytes").value() > 0);
            assertEquals(partialSpills, partial.longMetric("numOutputRows").value() == 15_000);
            assertTrue(halves.get(0).longMetric("spilledBytes").value() > 0, "The final half partitions");
        }
    }

    @ParameterizedTest
    @CsvSource({"300000, 900000", "1000, 1000"})
    void aPartialAggregateSkipsMergingKeysThatSeldomRepeatInABatch(int keys, int partialGroups) {
        try (Session session = new Session().set(Setting.BATCH_ROWS.key(), 300_000)) {
            session.run("CREATE TABLE t USING parquet AS SELECT id, id % " + keys + " k FROM range(0, 900000, 1, 1)");
            Result result = assertAggregatedOnGpu(session.compare(
                    "SELECT sum(hash(k, n, m)) FROM (SELECT k, count(*) n, max(id) m FROM t GROUP BY k)"));
            SparkPlan partial = result.stages().stream()
                    .filter(stage -> stage.operators().top() instanceof BaseAggregateExec)
                    .reduce((upper, lower) -> lower)
                    .orElseThrow();
            assertEquals(partialGroups, partial.longMetric("numOutputRows").value());
        }
    }

    @Test
    void statesTooLargeToMergeGoToSpark() {
        try (Session session = new Session().set(Setting.MEMORY_LIMIT.key(), "256k")) {
            session.run("CREATE TABLE t USING parquet AS SELECT id % 2 k, repeat(string(id % 10), 7000) s"
                    + " FROM range(0, 24, 1, 1)");
            Result result =
                    session.compare("SELECT k, sum(length(s) / 2), hash(max(s)), hash(first(s)) FROM t GROUP BY k");
            assertTrue(result.gpuBatches() > 0 && result.replayedBatches() > 0, result::plan);
        }
    }

    @Test
    void estimatesOfEverySizeAreSparks() {
        try (Session session = new Session()) {
            assertAggregatedOnGpu(session.compare("""
                    SELECT k, approx_count_distinct(v), approx_count_distinct(v, 0.39), approx_count_distinct(string(v), 0.2), approx_count_distinct(v, 0.1)
                    FROM (SELECT id k, explode(sequence(id * 10000, id * 10000 + id * id DIV 4)) v FROM range(0, 130, 1, 2)) GROUP BY k"""));
        }
    }

    @ParameterizedTest
    @CsvSource({"1g, 0", "4m, 0", "4m, 1"})
    @Tag("slow")
    void listsKeepTheirOrderAcrossBatchesAndSpills(String limit, int hotShare) {
        try (Session session =
                new Session().set(Setting.MEMORY_LIMIT.key(), limit).set(Setting.BATCH_ROWS.key(), 5000)) {
            session.run("CREATE TABLE t USING parquet AS SELECT id, IF(id % 2 < " + hotShare
                    + ", 0, hash(id) % 900) k FROM range(0, 60000, 1, 1)");
            Result result = session.compare(
                    "SELECT k, hash(collect_list('v' || id)), size(collect_set(id % 77)), sum(id / 4) FROM t GROUP BY k");
            assertTrue(result.gpuBatches() > 10, result::plan);
            assertEquals(hotShare > 0, result.replayedBatches() > 0, result::plan);
        }
    }

    /** At its 128th key, Spark's operator puts the rows so far behind all others. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id % 128           | -1   | count(*)
            id DIV 50          | -1   | percentile_approx(id, 0.5)
            hash(id) % 70      | 7000 | count(*)
            id DIV 60 % 140    | 3000 | count(*)
            """)
    void manyKeysGiveSparksOrderOfAGroupsRows(String key, int replayedRow, String other) {
        try (Session session = new Session().set(Setting.BATCH_ROWS.key(), 2500)) {
            session.run("CREATE TABLE t USING parquet AS SELECT id, " + key + " k FROM range(0, 9000, 1, 1)");
            Result result = session.compare(
                    "SELECT k, collect_list(id), first(id), max_by(id, k), %s, max(%s) FROM t GROUP BY k"
                            .formatted(other, Detours.replayedIf("id = " + replayedRow, "id")));
            assertTrue(result.gpuBatches() > 0, result::plan);
            assertEquals(replayedRow >= 0, result.replayedBatches() > 0, result::plan);
        }
    }

    @ParameterizedTest
    @EnumSource
    void percentilesOfSeededValuesMergeAcrossBatches(DeviceProfile profile) {
        long seed = Long.getLong("sparkwebgpu.seed", 1) + profile.name().length();
        Random random = new Random(seed);
        try (Session session = new Session(profile).set(Setting.BATCH_ROWS.key(), random.nextInt(500, 3000))) {
            session.run(
                    "CREATE TABLE t USING parquet AS SELECT int(pow(rand(%d), 4) * 300) k, int(randn(%1$d) * 20) few, randn(%1$d + 1) many FROM range(0, 20000, 1, 2)"
                            .formatted(seed));
            String percentages =
                    random.doubles(4).mapToObj(share -> share + "D").collect(Collectors.joining(", ", "array(", ")"));
            assertAggregatedOnGpu(session.compare(
                    "SELECT k, percentile(few, %1$s), percentile(many, %1$s), %2$s, count(*) FROM t GROUP BY k"
                            .formatted(percentages, Session.IS_SPARK_4 ? "mode(few, true)" : "median(few)")));
        }
    }

    /** Only a group's distinct values take room. One that has too many for the device goes to Spark. */
    @ParameterizedTest
    @CsvSource({"id % 1000, false", "id, true"})
    void aPercentileOfOneLargeGroup(String value, boolean replays) {
        try (Session session = new Session().set(Setting.MEMORY_LIMIT.key(), "16m")) {
            Result result = session.compare("SELECT median(" + value + ") FROM range(0, 400000, 1, 2)");
            assertTrue(result.gpuBatches() > 0, result::plan);
            assertEquals(replays, result.replayedBatches() > 0, result::plan);
        }
    }

    @Test
    void oneHotKeyAmongMany() {
        try (Session session = new Session()) {
            assertAggregatedOnGpu(session.compare("""
                    SELECT IF(id % 10 = 0, id, -1), count(*), sum(id - 99999), max(id), last(id)
                    FROM range(0, 200000, 1, 1) GROUP BY 1"""));
        }
    }

    @Test
    void floatSumsAreTheSameAtAnyBatchSizeAndAsGoodAsExact() {
        Random random = new Random(5);
        List<Row> rows = IntStream.range(0, 6000)
                .mapToObj(row -> RowFactory.create(
                        row % 4, Math.scalb(random.nextDouble() - 0.5, random.nextInt(1 + row % 4 * 600) - 1074 + 200)))
                .toList();
        try (Session session = new Session()) {
            session.spark()
                    .createDataFrame(rows, StructType.fromDDL("k int, x double"))
                    .coalesce(1)
                    .createOrReplaceTempView("t");
            List<String> exact = IntStream.range(0, 4)
                    .mapToObj(key -> "(%d, %s)"
                            .formatted(
                                    key,
                                    rows.stream()
                                            .filter(row -> row.getInt(0) == key)
                                            .map(row -> new BigDecimal(row.getDouble(1)))
                                            .reduce(BigDecimal.ZERO, BigDecimal::add)
                                            .doubleValue()))
                    .toList();
            for (int batchRows : List.of(6000, 999, 64)) {
                session.set(Setting.BATCH_ROWS.key(), batchRows);
                assertEquals(
                        exact,
                        assertAggregatedOnGpu(session.query("SELECT k, sum(x) FROM t GROUP BY k ORDER BY k"))
                                .rows());
            }
        }
    }

    @Test
    void anExecutorWithNoDeviceAggregatesWithSpark() {
        try (Session session = new Session()) {
            session.run("CREATE TABLE t USING parquet AS SELECT id, string(id % 3) s FROM range(0, 900, 1, 2)");
            for (String sql : List.of(
                    "SELECT s, max(s), sum(id) FROM t WHERE id % 2 = 0 GROUP BY s ORDER BY s",
                    "SELECT count(*), avg(id) FROM t WHERE id + 1 < 0",
                    "SELECT s, median(id), percentile_approx(id, 0.2), collect_list(id), approx_count_distinct(id) FROM t GROUP BY s ORDER BY s")) {
                session.compareWithNoDevice(sql);
            }
        }
    }

    @Test
    void eitherHalfRunsOnTheCpu() {
        try (Session session = withEdgeValues(DeviceProfile.ADAPTERS_OWN)) {
            Result partialOnSpark = session.compare(
                    "SELECT bool0, sum(length(" + Detours.onSpark("str0") + ")), avg(dec1) FROM t GROUP BY 1");
            assertEquals(List.of(Detours.TOO_DEEP), partialOnSpark.assertOnGpu().reasons());
            Result finalOnSpark = session.compare("SELECT bool0, sum(dec3), avg(dec1), max(dec0), "
                    + Detours.finalHalfOnSpark() + " FROM t GROUP BY 1");
            assertEquals(
                    1, finalOnSpark.assertOnGpu().nodes(BaseAggregateExec.class).size(), finalOnSpark::plan);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPartialAggregateIsOneStageWithItsScanAndFilter(boolean adaptive) {
        try (Session session = withEdgeValues(DeviceProfile.ADAPTERS_OWN).set("spark.sql.adaptive.enabled", adaptive)) {
            String query = "SELECT bool0, sum(dec1 * 2) FROM t WHERE byte0 > 0 GROUP BY 1";
            Result result = assertAggregatedOnGpu(session.compare(query));
            assertEquals(3, result.stages().size(), result::plan);
            assertInstanceOf(FileSourceScanExec.class, result.stages().get(2).child());
            String explained = session.query("EXPLAIN " + query).rows().get(0);
            assertTrue(
                    explained.matches("(?s).*WebGpuStage HashAggregate[^\n]*partial_sum[^\n]*<- Filter.*"), explained);
        }
    }
}
