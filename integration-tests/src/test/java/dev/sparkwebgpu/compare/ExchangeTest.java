package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Shuffles put each row where Spark's do. */
class ExchangeTest {
    private static final int LZ4_LENGTH_OFFSET = 9;
    private static final int LZ4_HEADER_BYTES = 21;

    @TempDir
    static Path folder;

    private final Session session = new Session();

    @BeforeAll
    static void writeTable() {
        Session.writeEdgeValues(folder.resolve("t"), 41, 1000);
    }

    @BeforeEach
    void readTable() {
        session.set(Setting.BATCH_ROWS.key(), 300)
                .spark()
                .read()
                .parquet(folder.resolve("t").toString())
                .createOrReplaceTempView("t");
    }

    @AfterEach
    void close() {
        session.close();
    }

    private static List<List<String>> partitions(Dataset<Row> rows) {
        return rows.javaRDD().map(Result::text).glom().collect().stream()
                .map(List::copyOf)
                .toList();
    }

    private List<List<String>> shuffledOnGpu(String sql) {
        Result result = session.query(sql).assertAllOnGpu();
        assertEquals(List.of(), result.nodes(ShuffleExchangeExec.class), result::plan);
        return partitions(session.spark().sql(sql));
    }

    private List<List<String>> shuffledBySpark(String sql) {
        return session.withoutPlugin(() -> partitions(session.spark().sql(sql)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "7, bool0, byte0, short0, int0, long0, date0, ts0, ntz0",
                "5, float0, double0, dec0, dec2, dec3, dec6",
                "230, str0, bin0"
            })
    void hashPartitionsAreSparksOwn(String partitioning) {
        String query = "SELECT /*+ REPARTITION(" + partitioning + ") */ * FROM t";
        assertEquals(shuffledBySpark(query), shuffledOnGpu(query));
    }

    @Test
    void theDevicePacksALargeBatch() {
        session.set(Setting.BATCH_ROWS.key(), 100_000).run("""
                CREATE TABLE large USING parquet AS SELECT id, nullif(int(id % 50), 7) few, CAST(id - 999 AS decimal(24, 2)) wide,
                  id / 8 real, IF(id % 11 = 0, NULL, string(id % 90)) text FROM range(0, 230000, 1, 1)""");
        String query = "SELECT /*+ REPARTITION(9, id) */ id, few, wide, real, text FROM large";

        assertEquals(shuffledBySpark(query), shuffledOnGpu(query));
        long packed = session.query(query).total("readBackBytes");
        long plain = session.set(Setting.BATCH_ROWS.key(), 10_000).query(query).total("readBackBytes");
        assertTrue(packed < plain * 0.7, packed + " against " + plain);

        String flagged = "SELECT /*+ REPARTITION(9, id) */ id, wide, " + Detours.replayedIf("id = 150000", "few")
                + ", text FROM large";
        Result result = session.set(Setting.BATCH_ROWS.key(), 100_000)
                .set(Setting.STRICT.key(), false)
                .query(flagged);
        assertTrue(result.gpuBatches() > 0 && result.replayedBatches() == 1, result::plan);
        assertEquals(shuffledBySpark(flagged), partitions(session.spark().sql(flagged)));
    }

    @ParameterizedTest
    @CsvSource({"id * 7, true", "id % 5 > 1, true", "string(id), false", "id % 5 / 7, false"})
    void onlyPackedNumbersAreStoredUncompressedAndSparkDeletesThem(String value, boolean stored) throws IOException {
        session.set(Setting.BATCH_ROWS.key(), 70_000).set("spark.sql.adaptive.enabled", false);
        // Most partitions stay empty.
        String sql = "SELECT /*+ REPARTITION(9, k) */ id % 3 k, hash(id) % 99999 n, " + value
                + " v FROM range(0, 400000, 1, 2)";
        Dataset<Row> rows = session.spark().sql(sql);
        session.compare(sql).assertOnGpu();
        int shuffle =
                session.query(() -> rows).nodes(WebGpuExchangeExec.class).get(0).shuffleId();

        String name = "shuffle_" + shuffle + "_";
        Supplier<List<File>> files = () ->
                Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles()).stream()
                        .filter(file -> file.getName().startsWith(name))
                        .toList();
        assertEquals(6, files.get().size(), "the data, index and checksums of two tasks");
        for (File file : files.get()) {
            if (file.getName().endsWith(".data")) {
                assertEquals(stored, hasOnlyStoredBlocks(file));
            }
        }
        SparkEnv.get().shuffleManager().unregisterShuffle(shuffle);
        assertEquals(List.of(), files.get());
    }

    private static boolean hasOnlyStoredBlocks(File file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file.toPath())).order(ByteOrder.LITTLE_ENDIAN);
        for (int block = 0;
                block < bytes.limit();
                block += LZ4_HEADER_BYTES + bytes.getInt(block + LZ4_LENGTH_OFFSET)) {
            if (bytes.getInt(block + LZ4_LENGTH_OFFSET) < bytes.getInt(block + LZ4_LENGTH_OFFSET + Integer.BYTES)) {
                return false;
            }
        }
        return true;
    }

    @Test
    void aGpuSideAndACpuSideMeetInOneJoin() {
        Result result = session.set("spark.sql.autoBroadcastJoinThreshold", -1)
                .set("spark.sql.shuffle.partitions", 9)
                .set("spark.sql.adaptive.coalescePartitions.enabled", false)
                .compare("SELECT a.n, b.n FROM t a JOIN t b ON a.str0 = " + Detours.onSpark("b.str1")
                        + " AND a.dec0 % 2 = b.dec0 % 2");
        assertEquals(1, result.nodes(ShuffleExchangeExec.class).size(), result::plan);
        assertEquals(1, result.nodes(WebGpuExchangeExec.class).size(), result::plan);
        assertFalse(result.rows().isEmpty());
    }

    @Test
    void rangesAreInOrderAndEven() {
        List<List<String>> partitions = shuffledOnGpu("SELECT /*+ REPARTITION_BY_RANGE(4, n) */ n FROM t");
        assertEquals(
                IntStream.range(0, 1000).mapToObj(n -> "(" + n + ")").toList(),
                partitions.stream().flatMap(List::stream).toList());
        assertTrue(partitions.stream().allMatch(rows -> rows.size() > 150));
    }

    /** A batch has many times the rows of the sample. One input is far larger than the others, and its keys may come in cycles. */
    @ParameterizedTest
    @ValueSource(strings = {"id", "id % 125", "CAST(hash(id) / 7 AS DECIMAL(12, 2))", "array(string(-id))"})
    void rangesOfLargeAndUnevenInputsAreEven(String key) {
        session.set(Setting.BATCH_ROWS.key(), 50_000);
        String ranged = "SELECT /*+ REPARTITION_BY_RANGE(4, k) */ " + key + " k FROM range(0, 300000, 1, 3)"
                + " WHERE id < 100000 OR id % 10 = 0";
        List<Integer> sizes = shuffledOnGpu(ranged).stream().map(List::size).toList();
        assertEquals(120_000, sizes.stream().mapToInt(size -> size).sum());
        assertTrue(sizes.stream().allMatch(size -> size > 18_000 && size < 42_000), sizes::toString);
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "bool0, byte0, short0", "float0, double0", "str0, bin0, dec6", "*, *, n + 1"})
    void roundRobinPartitionsAreSparksOwnForRowsInAnyOrder(String columns) {
        session.run("CREATE TABLE reversed USING parquet AS SELECT /*+ COALESCE(1) */ * FROM t SORT BY n DESC");
        String query = "SELECT /*+ REPARTITION(7) */ " + columns + " FROM ";
        List<List<String>> expected = shuffledBySpark(query + "t");
        assertEquals(expected, shuffledOnGpu(query + "t"));
        assertEquals(expected, shuffledOnGpu(query + "reversed"));
        session.compareWithNoDevice(query + "t");
    }

    /** Of so many rows, some have equal hashes. */
    @Test
    void roundRobinOrdersRowsWithEqualHashesAsSparkDoes() {
        String query =
                "SELECT /*+ REPARTITION(2) */ id, substr('abcdefghijklmnopqrst', int(id % 20)) FROM range(0, 300000, 1, 1)";
        session.set(Setting.BATCH_ROWS.key(), 100_000)
                .compareInOrder(query, () -> session.spark().sql(query))
                .assertAllOnGpu();
    }

    @Test
    void aMapTaskThatRunsAgainWritesTheSamePartitions() {
        Dataset<Row> shuffled = session.set("spark.sql.adaptive.enabled", false)
                .spark()
                .sql("SELECT /*+ REPARTITION(3, str0) */ n, str0 FROM t");
        List<List<String>> first = partitions(shuffled);
        Dataset<Row> again = session.set(Setting.BATCH_ROWS.key(), 77)
                .spark()
                .sql("SELECT /*+ REPARTITION(3, str0) */ n, str0 FROM t");
        assertEquals(first, partitions(again));
        WebGpuExchangeExec exchange =
                session.query(() -> shuffled).nodes(WebGpuExchangeExec.class).get(0);

        ((MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker())
                .unregisterAllMapAndMergeOutput(exchange.shuffleId());
        assertEquals(
                first.stream().flatMap(List::stream).toList(),
                session.query(() -> shuffled).rows());
        assertEquals(1000, exchange.longMetric("numOutputRows").value(), "Each action starts the metrics anew");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anExchangeIsReused(boolean adaptive) {
        Result result = session.set("spark.sql.adaptive.enabled", adaptive)
                .set("spark.sql.autoBroadcastJoinThreshold", -1)
                .compare(
                        "WITH u AS (SELECT byte0 k, count(*) c FROM t GROUP BY 1) SELECT * FROM u a JOIN u b USING (k)")
                .assertAllOnGpu();
        assertEquals(1, result.nodes(ReusedExchangeExec.class).size(), result::plan);
    }

    @Test
    void adaptiveExecutionCoalescesAndKnowsTheRows() {
        Result result = session.set("spark.sql.shuffle.partitions", 50)
                .compare("SELECT n, str0 FROM t DISTRIBUTE BY n")
                .assertAllOnGpu();
        assertTrue(result.nodes(AQEShuffleReadExec.class).get(0).hasCoalescedPartition());
        assertEquals(
                1000,
                result.nodes(WebGpuExchangeExec.class)
                        .get(0)
                        .runtimeStatistics()
                        .rowCount()
                        .get()
                        .intValue());
    }

    @Test
    void aUnionOfLikePartitionsStaysPartitioned() {
        session.compare(
                        "SELECT k, count(*) FROM (SELECT /*+ REPARTITION(3, k) */ byte0 k FROM t UNION ALL SELECT /*+ REPARTITION(3, k) */ byte1 k FROM t) GROUP BY k")
                .assertOnGpu();
    }

    @Test
    void whatCanSeeThePartitionsKeepsSparks() {
        Result result = session.compare(
                "SELECT /*+ MERGE(b) */ a.n, rand(7), monotonically_increasing_id() FROM t a JOIN t b ON a.n = b.byte0");
        assertEquals(List.of(), result.nodes(WebGpuExchangeExec.class), result::plan);
        assertEquals(1, result.nodes(SortMergeJoinExec.class).size(), result::plan);
    }

    @Test
    void rowsWithNoColumnsAndNoRowsAtAll() {
        session.set("spark.sql.adaptive.enabled", false).run("CREATE TABLE nothing (x int) USING parquet");
        session.compare("SELECT count(*) FROM (SELECT /*+ REPARTITION(3) */ * FROM t)")
                .assertOnGpu();
        assertEquals(
                List.of("(0)"),
                session.compare("SELECT count(*) FROM (SELECT /*+ COALESCE(1) */ x + 1 y FROM nothing WHERE x > 0)")
                        .rows());
        assertEquals(
                List.of(), session.compare("SELECT x FROM nothing ORDER BY x").rows());
    }
}
