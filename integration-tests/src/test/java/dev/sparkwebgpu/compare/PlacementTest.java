package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.planner.place.DryRun;
import dev.sparkwebgpu.planner.place.Reasons;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.WebGpuBroadcastExec;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Placement by cost, and its dry run. Small files stand for large ones. */
class PlacementTest {
    private static final String HEAVY = "SELECT k, sum(price * (1 - price) * price) FROM t WHERE id > 5 GROUP BY k";

    private final Session session = new Session()
            .run(
                    "CREATE TABLE t USING parquet AS SELECT id, id % 10 k, CAST(id / 7 AS decimal(9, 2)) price, 'v' || id s FROM range(0, 3000, 1, 2)")
            .placeByCost(Session.HUGE);

    @AfterEach
    void close() {
        session.close();
    }

    private static List<String> names(Result result) {
        return result.stages().stream().map(SparkPlan::nodeName).toList();
    }

    @Test
    void aLargeScanGoesToTheGpuWithItsLastAggregate() {
        Result result = session.compare(HEAVY).assertOnGpu();
        assertEquals(
                List.of(
                        "WebGpuStage (HashAggregate)",
                        "WebGpuStage (Partition)",
                        "WebGpuStage (HashAggregate <- Project <- Filter)"),
                names(result));
    }

    @Test
    void aTinyInputOfALargeQueryStaysWithSpark() {
        Result result = session.compare(HEAVY.replace("id > 5", "k IN (SELECT id FROM range(0, 9) WHERE id % 2 = 0)"));
        assertFalse(result.stages().isEmpty());
        assertTrue(result.reasons().stream().anyMatch(reason -> reason.contains("too small")), result::plan);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMiddlingPartGoesToTheGpuOnlyInALargeQuery(boolean adaptive) {
        String middling = "SELECT s, sum(price * price * price) n FROM few GROUP BY s";
        session.set("spark.sql.adaptive.enabled", adaptive)
                .run(
                        "CREATE TABLE few USING parquet AS SELECT /*+ COALESCE(1) */ * FROM t WHERE id < 1000",
                        "CREATE TABLE many USING parquet AS SELECT id, id % 10 k, CAST(id / 7 AS decimal(9, 2)) price FROM range(0, 60000, 1, 2)")
                .placeByCost(40);

        assertEquals(List.of(), session.compare(middling).stages());
        Result result = session.compare(middling + " UNION ALL "
                + HEAVY.replace("k, sum", "string(k), sum").replace("FROM t", "FROM many"));
        assertTrue(
                result.stages().stream()
                        .anyMatch(stage -> stage.child().nodeName().contains(".few")),
                result::plan);
    }

    @Test
    void aMiddlingSubqueryGoesToTheGpuWithItsLargeQuery() {
        String middling = "SELECT sum(price * price * price) FROM few";
        session.run(
                        "CREATE TABLE few USING parquet AS SELECT /*+ COALESCE(1) */ * FROM t WHERE id < 1000",
                        "CREATE TABLE many USING parquet AS SELECT id, id % 10 k, CAST(id / 7 AS decimal(9, 2)) price FROM range(0, 60000, 1, 2)")
                .placeByCost(40);
        assertEquals(List.of(), session.compare(middling).stages());
        Result result =
                session.compare(HEAVY.replace("FROM t WHERE id > 5", "FROM many WHERE id < (" + middling + ")"));
        assertTrue(
                result.stages().stream()
                        .anyMatch(stage -> stage.child().nodeName().contains(".few")),
                result::plan);
    }

    @Test
    void aBroadcastOfRowsThatOutweighsItsProbesStaysWithSpark() {
        session.set("spark.sql.adaptive.enabled", false)
                .run("CREATE TABLE many USING parquet AS SELECT id, array(id) k FROM range(0, 9000, 1, 2)")
                .run("CREATE TABLE few USING parquet AS SELECT id, array(id) k FROM range(0, 10, 1, 1)");
        String sql = "SELECT /*+ BROADCAST(b) */ t.k, max(size(b.k) + t.k) FROM t JOIN %s b USING (id) GROUP BY t.k";

        Result small = session.compare(sql.formatted("few")).assertOnGpu();
        Result large = session.compare(sql.formatted("many"));

        assertEquals(List.of(), small.nodes(BroadcastHashJoinExec.class), small::plan);
        assertEquals(1, large.nodes(BroadcastHashJoinExec.class).size(), large::plan);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLargeBroadcastOfFlatColumnsNeverBecomesRows(boolean adaptive) {
        Result result = session.set("spark.sql.adaptive.enabled", adaptive)
                .run("CREATE TABLE many USING parquet AS SELECT id, 'name ' || id name FROM range(0, 9000, 1, 2)")
                .placeByCost(1000)
                .compare("SELECT /*+ BROADCAST(many) */ k, name FROM t JOIN many USING (id)")
                .assertOnGpu();

        assertEquals(1, result.nodes(WebGpuBroadcastExec.class).size(), result::plan);
        assertEquals(List.of(), result.nodes(BroadcastHashJoinExec.class), result::plan);
    }

    @Test
    void onlyALargeTableIsDecodedForItsBroadcast() {
        session.run("CREATE TABLE few USING parquet AS SELECT id FROM range(0, 10, 1, 1)")
                .run("CREATE TABLE many USING parquet AS SELECT id * 2 id FROM range(0, 9000, 1, 1)")
                .run(
                        "CREATE TABLE facts USING parquet AS SELECT id, CAST(id AS decimal(9, 2)) price FROM range(0, 60000, 1, 2)")
                .set("spark.sql.autoBroadcastJoinThreshold", "1g")
                .placeByCost(20);
        String sql = "SELECT sum(price * price * price) FROM facts WHERE id IN (SELECT id FROM %s)";

        Result small = session.compare(sql.formatted("few")).assertOnGpu();
        Result large = session.compare(sql.formatted("many")).assertOnGpu();

        assertEquals(List.of(), small.nodes(WebGpuBroadcastExec.class), small::plan);
        assertEquals(1, large.nodes(WebGpuBroadcastExec.class).size(), large::plan);
    }

    @Test
    void aSmallQueryNeverAsksForTheDevice() {
        List<GpuDevice> open = Devices.open();
        Result result = session.placeByCost(1).set(Setting.TIMEOUT.key(), "77s").compare(HEAVY);

        assertEquals(List.of(), result.stages());
        assertTrue(result.reasons().stream().allMatch(reason -> reason.contains("too small")), result::plan);
        assertEquals(open, Devices.open());
    }

    @Test
    void onlyThePartitionsThatAreReadCount() {
        session.run("CREATE TABLE parts USING parquet PARTITIONED BY (k) AS SELECT id, price, s, k FROM t")
                .run("INSERT INTO parts SELECT id, id / 7, uuid(), 10 FROM range(0, 20000, 1, 1)")
                .placeByCost(20);
        String sql = "SELECT sum(price * price * price * price), max(upper(s)) FROM parts WHERE k = ";

        assertEquals(List.of(), session.compare(sql + 3).stages());
        session.placeByCost(200).compare(sql + 10).assertOnGpu();
    }

    @Test
    void aScanStillCountsItsFiles() {
        assertEquals(2, session.compare(HEAVY).assertOnGpu().total("numFiles"));
    }

    @Test
    void rowsAreConvertedOnlyForMuchWork() {
        session.run("CREATE TABLE text USING csv OPTIONS (multiLine true) AS SELECT * FROM t");

        assertEquals(
                List.of(),
                session.compare("SELECT id + 1, s FROM text WHERE k > 2").stages());
        assertEquals(
                List.of("WebGpuStage (Sort <- Project)"),
                names(session.compare("SELECT id FROM text WHERE k > 2 SORT BY id DESC")
                        .assertOnGpu()));
    }

    @Test
    void thePartOfAnOperatorThatPaysIsStillTaken() {
        Result result = session.compare("SELECT price * price * price * price, " + Detours.onSpark("s") + " FROM t")
                .assertOnGpu();

        assertEquals(List.of(Detours.TOO_DEEP), result.reasons());
    }

    /** Plans in which the two sides take turns, wherever these sizes happen to put the crossings. */
    @ParameterizedTest
    @CsvSource({"300, true", "300, false", "3000, false", "1000000, true"})
    void mixedPlansGiveSparksAnswers(double factor, boolean adaptive) {
        session.placeByCost(factor)
                .set(Setting.STRICT.key(), true)
                .set("spark.sql.adaptive.enabled", adaptive)
                .run("CREATE TABLE u USING json AS SELECT id * 3 id, s name FROM t");
        long gpuBatches = Stream.of(
                        "SELECT * FROM t FULL JOIN u USING (id) ORDER BY id",
                        "SELECT k, max(name), count(DISTINCT price * price) FROM t JOIN u USING (id) GROUP BY k ORDER BY k",
                        "SELECT * FROM (SELECT id, rank() OVER (PARTITION BY k ORDER BY price * price DESC) r FROM t) WHERE r < 4 ORDER BY id",
                        "SELECT upper(s) FROM t WHERE id NOT IN (SELECT id FROM u) UNION SELECT name FROM u ORDER BY 1 LIMIT 50",
                        "SELECT /*+ SHUFFLE_HASH(u) */ id, price * price, name FROM t LEFT JOIN u USING (id) ORDER BY 2, 1")
                .mapToLong(sql -> session.compare(sql).gpuBatches())
                .sum();

        assertTrue(gpuBatches > 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDryRunKeepsSparksPlanAndNeedsNoDevice(boolean adaptive) {
        session.set("spark.sql.adaptive.enabled", adaptive)
                .set(Setting.PLACEMENT.key(), "explain")
                .set(Setting.ADAPTER.key(), "no such card");
        String sql = "SELECT " + Detours.onSpark("s")
                + ", n FROM (SELECT s, sum(price * price) n FROM t WHERE id > 5 GROUP BY s) JOIN t USING (s)";
        Function<Result, List<String>> operators =
                result -> result.nodes().stream().map(SparkPlan::nodeName).toList();

        Result result = session.compare(sql);

        assertEquals(List.of(), result.stages());
        // Adaptive plans depend on which stage ends first.
        if (!adaptive) {
            assertEquals(operators.apply(session.withoutPlugin(() -> session.query(sql))), operators.apply(result));
        }
        assertEquals(
                Optional.of(DryRun.WOULD_RUN),
                Reasons.forUser(result.nodes(FilterExec.class).get(0)),
                result::plan);
        assertTrue(result.reasons().contains(Detours.TOO_DEEP), result::plan);
    }
}
