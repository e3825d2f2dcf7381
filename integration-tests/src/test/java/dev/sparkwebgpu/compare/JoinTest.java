package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.device.DeviceBufferCache;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.join.BroadcastTables;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins against Spark's: each kind and type of key, small budgets, and where Spark must take over. */
class JoinTest {
    private static final String ADAPTIVE = "spark.sql.adaptive.enabled";
    private static final String THRESHOLD = "spark.sql.autoBroadcastJoinThreshold";
    private static final List<String> KINDS = List.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");

    @TempDir
    static Path folder;

    private final Session session = new Session();

    @BeforeAll
    static void writeTables() {
        Session.writeEdgeValues(folder.resolve("a"), 21, 300);
        Session.writeEdgeValues(folder.resolve("b"), 22, 200);
    }

    @AfterEach
    void close() {
        session.close();
    }

    private Session overEdgeValues(boolean broadcast) {
        List.of("a", "b").forEach(table -> session.view(folder.resolve(table)));
        return session.set(THRESHOLD, broadcast ? "10m" : "-1")
                .set("spark.sql.ansi.enabled", false)
                .set(Setting.BATCH_ROWS.key(), 128);
    }

    private Result assertJoinedOnGpu(String sql) {
        Result result = session.compare(sql).assertOnGpu();
        assertEquals(List.of(), result.nodes(BaseJoinExec.class), result::plan);
        assertTrue(result.plan().contains("HashJoin"), result::plan);
        return result;
    }

    /** With no shuffle, the order of the rows is compared too. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyKind(boolean broadcast) {
        overEdgeValues(broadcast);
        for (String condition : List.of("", " AND a.int0 < b.int1")) {
            for (String kind : KINDS) {
                if (!(broadcast && kind.equals("FULL"))) {
                    assertJoinedOnGpu(
                            "SELECT * FROM (SELECT byte0, int0, str0, dec1 FROM a) a %s JOIN (SELECT byte1, int1, bool0, dec4, bin0 FROM b) b ON byte0 = byte1%s"
                                    .formatted(kind, condition));
                }
            }
            Result existence = assertJoinedOnGpu(
                    "SELECT n FROM a WHERE bool0 OR EXISTS (SELECT 1 FROM b WHERE a.byte0 = b.byte0" + condition + ")");
            assertTrue(existence.plan().contains("ExistenceJoin"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bool0 = bool1 AND a.short0 = b.short0",
                "long0 = long1",
                "float0 = float1",
                "double0 = double1",
                "dec1 = dec1",
                "dec4 = dec4",
                "str0 = str1",
                "bin0 = bin1",
                "date0 = date1",
                "ts0 = ts0 AND a.ntz0 <=> b.ntz0 OR a.ts0 = b.ts0",
                "str0 <=> str1 AND a.int0 % 2 <=> b.dec0 % 2"
            })
    void everyTypeOfKey(String keys) {
        String query = "SELECT /*+ %s(b) */ a.n, b.n FROM a LEFT JOIN b ON a."
                + keys.replace("%", "%%").replaceFirst("(=>?) ", "$1 b.");
        overEdgeValues(false);
        assertTrue(assertJoinedOnGpu(query.formatted("BROADCAST")).rows().stream()
                .anyMatch(row -> !row.endsWith("null)")));
        assertJoinedOnGpu(query.formatted("MERGE"));
    }

    /** There is no shuffle, so the order of the rows is compared too. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a JOIN b ON a.int0 BETWEEN b.int0 AND b.int1",
                "b JOIN a ON a.str0 < b.str1 AND a.n % 9 = 0 OR a.n = b.n",
                "a LEFT JOIN b ON a.double0 > b.double1 AND b.n < 9",
                "b RIGHT JOIN a ON a.dec1 < b.dec4 AND a.bool0 > b.bool1",
                "a SEMI JOIN b ON a.date0 > b.date1 AND a.byte0 < b.byte1 - 200",
                "a ANTI JOIN b ON startswith(a.str0, b.str1) AND length(b.str1) > 0",
                "a CROSS JOIN (SELECT array(str0) FROM b WHERE n < 3) b",
                "a LEFT JOIN (SELECT * FROM b WHERE n + 1 < 0) b ON a.n < b.n"
            })
    void withoutEqualKeys(String join) {
        overEdgeValues(true).set(ADAPTIVE, !join.contains("LEFT"));

        Result result =
                session.compare("SELECT /*+ BROADCAST(b) */ * FROM " + join).assertAllOnGpu();

        assertTrue(result.plan().contains("BroadcastNestedLoopJoin"), result::plan);
        assertFalse(result.rows().isEmpty());
    }

    @Test
    void aBatchOfAJoinWithoutKeysHasBoundedWork() {
        String sql = "SELECT count(*) FROM range(0, 20000, 1, 1) a SEMI JOIN range(0, 60000, 1, 1) b ON a.id > b.id";

        Result result = session.compare(sql).assertAllOnGpu();

        assertTrue(result.gpuBatches() > 20_000L * 60_000 / (1 << 28), result::plan);
    }

    @Test
    void aJoinWithoutKeysNeedsNoDevice() {
        overEdgeValues(true);
        for (String sql : List.of(
                "SELECT a.n, b.n FROM a LEFT JOIN b ON a.int0 < b.int1 AND b.n < 5",
                "SELECT a.n, b.n FROM a FULL JOIN b ON a.int0 < b.int1 AND b.n < 5",
                "SELECT /*+ SHUFFLE_REPLICATE_NL(a) */ a.n, b.n FROM a JOIN b ON a.int0 < b.int1 AND b.n < 5")) {
            session.compareWithNoDevice(sql);
        }
    }

    /** The right side is too large for a table under the lower limit, and the replay begins in the middle under the higher. */
    @ParameterizedTest
    @CsvSource({"4m, -1", "256m, 5"})
    void sparkFinishesACartesianProductInItsOrder(String limit, int replayedRow) {
        session.set(Setting.MEMORY_LIMIT.key(), limit).set(Setting.BATCH_ROWS.key(), 2);
        Result result = session.compare(
                "SELECT /*+ SHUFFLE_REPLICATE_NL(a) */ " + Detours.replayedIf("a.id = " + replayedRow, "a.id")
                        + ", b.id FROM range(0, 8, 1, 1) a JOIN range(0, 40000, 1, 1) b ON (a.id + b.id) % 999 = 0");
        assertTrue(result.replayedBatches() > 0, result::plan);
        assertEquals(replayedRow >= 0, result.gpuBatches() > 0, result::plan);
    }

    @Test
    void notInKnowsNulls() {
        overEdgeValues(true).set(ADAPTIVE, false);
        for (String filter : List.of("byte1 IS NOT NULL", "true", "n + 1 < 0")) {
            assertJoinedOnGpu("SELECT n FROM a WHERE byte0 NOT IN (SELECT byte1 FROM b WHERE " + filter + ")");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"FULL", "LEFT", "ANTI"})
    void emptySides(String kind) {
        overEdgeValues(true).set(ADAPTIVE, false).run("CREATE TEMP VIEW none AS SELECT n, str0 FROM b WHERE n + 1 < 0");
        assertJoinedOnGpu("SELECT * FROM (SELECT n, str1 FROM a) " + kind + " JOIN none USING (n)");
        assertJoinedOnGpu("SELECT /*+ MERGE(none) */ * FROM none " + kind + " JOIN (SELECT n, str1 FROM a) USING (n)");
    }

    @ParameterizedTest
    @EnumSource
    void joinsFuseWithTheirStageAndCarryAnyType(DeviceProfile profile) {
        profile.applyTo(session.spark());
        overEdgeValues(false)
                .run(
                        "CREATE TABLE c USING parquet AS SELECT n % 50 n, array(str0, NULL) list, struct(dec1, bool0) pair, map(1, int0) pairs FROM b");
        Result result = assertJoinedOnGpu("""
                SELECT /*+ REPARTITION(1), MERGE(b), BROADCAST(c) */ a.n + b.n, list, pair, pairs
                FROM a JOIN b ON a.byte0 = b.byte0 LEFT JOIN c ON b.n = c.n WHERE a.n + 1 <> b.n""");
        assertEquals(3, result.stages().get(0).children().size(), result::plan);
    }

    @Test
    void aTensorOfTheBuildSideIsTransposed() {
        session.run("CREATE TABLE t USING parquet AS SELECT id k, sequence(id, id + 5) v FROM range(0, 40, 1, 1)");
        assertJoinedOnGpu(
                "SELECT /*+ BROADCAST(t) */ id, tensor_transpose(v, array(2, 3), array(1, 0)) FROM range(0, 30, 1, 1) LEFT JOIN t ON id * 7 % 50 = k");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INNER", "FULL", "ANTI"})
    void aBuildSidePastTheBudgetIsSplitAndSpilled(String kind) {
        session.set(THRESHOLD, -1).set(Setting.MEMORY_LIMIT.key(), "4m");
        Result result = assertJoinedOnGpu("""
                SELECT count(*), sum(hash(*)) FROM (SELECT id x, IF(id %% 9 = 0, 5, nullif(id * 7 %% 15000, 3)) k FROM range(0, 20000, 1, 1))
                %s JOIN (SELECT id y, nullif(id %% 9000 * 2, 4) j FROM range(0, 20000, 1, 1)) ON k = j AND x <> y""".formatted(kind));
        assertTrue(result.total("spilledBytes") > 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"MERGE", "BROADCAST"})
    void aTableThatCannotBeSplitGoesToSpark(String hint) {
        String query = """
                SELECT /*+ %s(t) */ count(*), sum(hash(*)) FROM range(0, 300, 1, 1)
                LEFT JOIN (SELECT id y, IF(id %% 4 = 0, id, 7) k FROM range(0, 8000, 1, 1)) t ON id = k""".formatted(hint);
        Result result = session.set(Setting.MEMORY_LIMIT.key(), "2m")
                .set(ADAPTIVE, false)
                .compare(query);
        assertTrue(result.replayedBatches() > 0, result::plan);
        if (hint.equals("BROADCAST")) {
            assertEquals(
                    List.of("its broadcast is too large for a table on the device"),
                    session.set(ADAPTIVE, true).compare(query).assertOnGpu().reasons());
        }
    }

    @Test
    void broadcastsWhoseTextFitsOnlyApartGetAStageEach() {
        String table = "(SELECT id, repeat(md5(string(id + %d)), 9) note FROM range(0, 2000, 1, 1))";
        Result result = session.set(ADAPTIVE, true)
                .set(Setting.MEMORY_LIMIT.key(), "16m")
                .compare(
                        "SELECT /*+ BROADCAST(a, b) */ a.note < b.note FROM range(0, 99, 1, 1) JOIN %s a USING (id) JOIN %s b USING (id)"
                                .formatted(table.formatted(1), table.formatted(2)))
                .assertOnGpu();

        assertEquals(List.of(), result.reasons());
        assertEquals(
                2,
                result.stages().stream()
                        .filter(stage -> stage.nodeName().contains("Join"))
                        .count(),
                result::plan);
    }

    @ParameterizedTest
    @ValueSource(strings = {"MERGE", "BROADCAST"})
    void aTableThatKeepsLeavingTheDeviceIsSentAgain(String hint) {
        DeviceBufferCache bufferCache = Session.device().bufferCache();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Integer> dropped = CompletableFuture.supplyAsync(() -> {
            int count = 0;
            for (; !done.get(); LockSupport.parkNanos(100_000)) {
                List<Object> keys = bufferCache.keys();
                keys.forEach(bufferCache::drop);
                count += keys.size();
            }
            return count;
        });
        try {
            overEdgeValues(false).set(Setting.BATCH_ROWS.key(), 16);
            assertJoinedOnGpu(
                    "SELECT /*+ %s(b) */ a.n, b.n, b.str0, b.dec4 FROM a LEFT JOIN b USING (byte0)".formatted(hint));
        } finally {
            done.set(true);
        }
        assertTrue(dropped.join() > 10);
    }

    /** The table takes long enough to make that the second task reads a batch meanwhile. */
    @ParameterizedTest
    @CsvSource({"1g, false", "128m, true"})
    void aBatchThatWasReadWhileWaitingForATableIsJoined(String budget, boolean tooLarge) {
        session.run("CREATE TABLE probes USING parquet AS SELECT id FROM range(0, 9000, 1, 2)")
                .set(Setting.MEMORY_LIMIT.key(), budget)
                .set(Setting.BATCH_ROWS.key(), 1000)
                .set("spark.sql.adaptive.enabled", false);
        Result result = session.compare(
                "SELECT /*+ BROADCAST(y) */ x.id, y.id FROM probes x JOIN range(400000) y ON x.id * 7 = y.id");
        assertEquals(9000, result.rows().size());
        assertEquals(tooLarge, result.replayedBatches() > 0);
    }

    @Test
    void broadcastsThatFitOnlyApartGetAStageEach() {
        session.set(Setting.MEMORY_LIMIT.key(), "2m");
        assertJoinedOnGpu("""
                SELECT /*+ BROADCAST(x), BROADCAST(y) */ count(*), sum(hash(*)) FROM range(0, 300, 1, 1) t
                JOIN range(0, 3000, 1, 1) x ON t.id = x.id % 999 JOIN range(1, 3000, 1, 1) y ON t.id = y.id % 998""");
    }

    @Test
    void outputFarLargerThanTheInputComesInBoundedBatches() {
        session.set(Setting.MEMORY_LIMIT.key(), "4m");
        assertJoinedOnGpu(
                "SELECT count(*), sum(hash(x.id, y.id)) FROM range(0, 1000, 1, 1) x JOIN range(0, 1500, 1, 1) y ON x.id % 2 = y.id % 2");
    }

    /** The flagged row comes after several batches of output, so Spark must count rows in the device's order. */
    @ParameterizedTest
    @CsvSource({"MERGE, bigint", "SHUFFLE_HASH, 'decimal(20)'", "BROADCAST, bigint", "BROADCAST, 'decimal(20)'"})
    void aReplayGoesOnFromTheMiddleOfABatch(String hint, String keyType) {
        session.set(Setting.MEMORY_LIMIT.key(), "1m").set(Setting.BATCH_ROWS.key(), 400);
        Result result =
                session.compare("""
                SELECT /*+ %s(y) */ x.id, y.id, %3$s
                FROM range(0, 900, 1, 2) x JOIN range(0, 130, 1, 2) y ON CAST(x.id & 1 AS %2$s) = CAST(y.id & 1 AS %2$s)""".formatted(hint, keyType, Detours.replayedIf("x.id + y.id * 1000 = 33391", "1")));
        assertTrue(result.replayedBatches() > 0, result::plan);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SEMI", "LEFT"})
    void aConditionFailsWhereSparksDoes(String kind) {
        session.run("CREATE TABLE t USING parquet AS SELECT 1 k, id v FROM range(0, 3, 1, 1)");
        for (int zero = 0; zero < 3; zero += 2) {
            Result result = session.compare(
                    "SELECT /*+ BROADCAST(t) */ * FROM range(1, 2) %s JOIN t ON id & 1 = k AND 1 / (v + id - 1 - %d) < 9"
                            .formatted(kind, zero));
            assertEquals(kind.equals("LEFT") || zero == 2, result.error().isPresent());
        }
    }

    @Test
    void anOrderThatSomethingReliesOnIsKept() {
        overEdgeValues(false);
        Result unsorted = assertJoinedOnGpu("SELECT sum(a.n) FROM a JOIN b USING (byte0)");
        assertFalse(unsorted.plan().split("Initial Plan", -1)[0].contains("Sort"), unsorted::plan);
        for (String kind : KINDS) {
            String sql = "SELECT * FROM (SELECT n, coalesce(byte0, 0) k FROM a) " + kind
                    + " JOIN (SELECT n, coalesce(byte0, 0) k FROM b) USING (k)";
            session.compareInOrder(sql, () -> session.spark().sql(sql)).assertAllOnGpu();
        }
        // Spark leaves this sort out, since its join gives that order.
        session.set(ADAPTIVE, false);
        session.compare("ORDER BY", () -> session.spark().sql("SELECT byte0 FROM a JOIN b USING (byte0) SORT BY byte0"))
                .assertAllOnGpu();
        session.compare("SELECT byte0, count(*) OVER (PARTITION BY byte0) FROM a JOIN b USING (byte0)")
                .assertOnGpu();
        Result underSparksJoin =
                session.compare("SELECT a.n, c.n FROM a JOIN b USING (byte0) JOIN b c ON a.byte0 = c.byte0 AND "
                        + Detours.onSpark("a.str0") + " < c.str0");
        assertEquals(
                1, underSparksJoin.assertOnGpu().nodes(SortMergeJoinExec.class).size());
    }

    @Test
    void aJoinThatStaysWithSparkIsSparksOwn() {
        session.set(Setting.PLACEMENT.key(), "auto").set(THRESHOLD, -1).set(ADAPTIVE, false);
        String query = "SELECT id FROM range(99) JOIN range(50) USING (id) SORT BY id";
        Function<Result, List<String>> names =
                result -> result.nodes().stream().map(SparkPlan::nodeName).toList();
        assertEquals(
                names.apply(session.withoutPlugin(() -> session.query(query))), names.apply(session.compare(query)));
    }

    @Test
    void twoJoinsOfAStageShareTheTableOfOneBroadcast() {
        session.run("CREATE TABLE names USING parquet AS SELECT id % 40 k, 'name ' || id name FROM range(0, 60, 1, 1)");
        long before = BroadcastTables.made();
        assertJoinedOnGpu("SELECT /*+ BROADCAST(a, b) */ id, a.name, b.name FROM range(0, 99, 1, 2)"
                + " JOIN names a ON id = a.k JOIN names b ON id DIV 2 = b.k");
        assertEquals(1, BroadcastTables.made() - before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBroadcastIsIndexedOnceAndStillPrunesPartitions(boolean adaptive) {
        session.set(ADAPTIVE, adaptive)
                .run(
                        "CREATE TABLE facts USING parquet PARTITIONED BY (day) AS SELECT id, id % 6 day FROM range(0, 600, 1, 1)",
                        "CREATE TABLE days USING parquet AS SELECT id day, id % 2 odd FROM range(0, 6, 1, 1)");
        long before = BroadcastTables.made();
        Result result = assertJoinedOnGpu("SELECT id FROM facts JOIN days USING (day) WHERE odd = 1");
        assertTrue(result.gpuBatches() > 2);
        assertEquals(1, BroadcastTables.made() - before);
        assertEquals(
                3,
                result.nodes(FileSourceScanExec.class).stream()
                        .filter(scan -> scan.partitionFilters().nonEmpty())
                        .findFirst()
                        .orElseThrow()
                        .longMetric("numPartitions")
                        .value());
    }

    @Test
    void aRuntimeBloomFilterRunsInTheStage() {
        overEdgeValues(false)
                .set("spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold", 0)
                .set("spark.sql.optimizer.runtime.bloomFilter.numBits", 256)
                .set("spark.sql.optimizer.runtime.bloomFilter.maxNumBits", 256);
        String query = "SELECT a.n, b.n FROM a JOIN b ON a.long0 = b.long0 WHERE b.byte0 > 50";
        Result result = assertJoinedOnGpu(query);
        WebGpuStageExec filtered = result.stages().stream()
                .filter(stage -> stage.simpleString(99).contains("might_contain"))
                .findFirst()
                .orElseThrow();
        FilterExec sparks = session.withoutPlugin(() -> session.query(query)).nodes(FilterExec.class).stream()
                .filter(filter -> filter.simpleString(99).contains("might_contain"))
                .findFirst()
                .orElseThrow();
        assertEquals(
                sparks.longMetric("numOutputRows").value(),
                filtered.longMetric("numOutputRows").value(),
                "with the same false positives");
    }

    @Test
    void bothVersionsOfABloomFilterAnswerAsSparksDo() throws IOException {
        FunctionIdentifier name = FunctionIdentifier.apply("might_contain");
        session.spark()
                .sessionState()
                .functionRegistry()
                .createOrReplaceTempFunction(
                        name.funcName(),
                        operands -> new BloomFilterMightContain(operands.head(), operands.last()),
                        "built-in");
        for (int version = 1; version <= (SparkVersion.isAtLeast(4, 1) ? 2 : 1); version++) {
            byte[] bits = new byte[7 * Long.BYTES];
            new Random(version).nextBytes(bits);
            String filter = "%08x%08x%s%08x%s"
                    .formatted(
                            version,
                            2,
                            version == 2 ? "0000002a" : "",
                            7,
                            HexFormat.of().formatHex(bits));
            session.compare("SELECT might_contain(X'" + filter + "', nullif(xxhash64(id), 5)) FROM range(0, 500, 1, 1)")
                    .assertAllOnGpu();
        }
    }

    @Test
    void adaptiveExecutionSplitsSkewAndSwitchesJoins() {
        session.set(THRESHOLD, -1)
                .set("spark.sql.shuffle.partitions", 4)
                .set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", 1000)
                .set("spark.sql.adaptive.advisoryPartitionSizeInBytes", 1000);
        String query =
                "SELECT x, id FROM (SELECT xxhash64(id) x, IF(id < 3000, 1, id % 99) k FROM range(0, 3200, 1, 4)) LEFT JOIN range(0, 50, 1, 2) ON k = id";
        assertTrue(assertJoinedOnGpu(query).nodes(AQEShuffleReadExec.class).stream()
                .anyMatch(AQEShuffleReadExec::hasSkewedPartition));
        session.set("spark.sql.adaptive.autoBroadcastJoinThreshold", "2k");
        Result switched = assertJoinedOnGpu(query);
        assertTrue(switched.stages().get(0).simpleString(99).contains("BroadcastHashJoin"), switched::plan);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anExecutorWithNoDeviceJoinsWithSpark(boolean broadcast) {
        overEdgeValues(broadcast)
                .compareWithNoDevice("SELECT a.n, b.n, b.str0 FROM a " + (broadcast ? "LEFT" : "FULL")
                        + " JOIN b ON a.byte0 = b.byte1 ORDER BY 1, 2");
    }
}
