package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sorts, top-k and limits against Spark's. */
class SortTest {
    @TempDir
    static Path folder;

    private final Session session = new Session();

    @BeforeAll
    static void writeTable() {
        Session.writeEdgeValues(folder.resolve("t"), 31, 1500);
    }

    @BeforeEach
    void readTable() {
        session.view(folder.resolve("t"));
    }

    @AfterEach
    void close() {
        session.close();
    }

    private Result assertSortedOnGpu(String sql) {
        Result result = session.compare(sql).assertAllOnGpu();
        assertEquals(List.of(), result.nodes(SortExec.class), result::plan);
        assertEquals(List.of(), result.nodes(TakeOrderedAndProjectExec.class), result::plan);
        return result;
    }

    /** Rows that tie keep their order, within a run and between runs. Spark's radix sort moves null keys, so it is off. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "bool0 DESC, byte0 NULLS LAST",
                "short0 DESC NULLS FIRST",
                "int0, long0 DESC",
                "float0",
                "double0 DESC",
                "dec1",
                "dec4 DESC",
                "str0",
                "bin0 DESC",
                "date0, ts0, ntz0",
                "length(str0) DESC, upper(IF(bool0, 'a', 'B'))",
                "bool0, bool1, int0 > 0, int1 > 0, byte0 > 0, byte1 > 0, str0 > 'a', str1 > 'a', short0 > 0, float1"
            })
    void everyTypeOfKey(String keys) {
        session.set(Setting.BATCH_ROWS.key(), 400).set("spark.sql.sort.enableRadixSort", false);
        assertSortedOnGpu("SELECT n FROM t SORT BY " + keys);
    }

    @ParameterizedTest
    @EnumSource
    void aGlobalSortCarriesAnyType(DeviceProfile profile) {
        profile.applyTo(session.spark());
        session.set("spark.sql.shuffle.partitions", 5)
                .set("spark.sql.adaptive.coalescePartitions.enabled", false)
                .run(
                        "CREATE TABLE u USING parquet AS SELECT n, double0, bool0, dec1, array(str0, NULL) list, struct(dec4, bool1) pair, map(1, int0) pairs FROM t");
        assertSortedOnGpu("SELECT * FROM u ORDER BY double0 DESC, n");
    }

    /** Over a hundred runs take two rounds of merging. */
    @ParameterizedTest
    @CsvSource({"4m, 100000", "1m, 300"})
    void runsPastTheBudgetAreMerged(String budget, int batchRows) {
        session.set(Setting.MEMORY_LIMIT.key(), budget).set(Setting.BATCH_ROWS.key(), batchRows);
        assertSortedOnGpu("SELECT id, hash(id) % 300 k FROM range(0, 40000, 1, 1) SORT BY k DESC");
    }

    /** Each batch has its own range of keys. Neighbouring ranges are apart, or share a key, or the last batch overlaps the others. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "id div 100 * 7 % 10 * 5 + id % 5",
                "id div 100 * 7 % 10 * 4 + id % 5",
                "id div 100 * 4 + id % 5",
                "IF(id < 900, -(id div 100) * 5 - id % 5, -id % 50)"
            })
    void runsThatSeldomOverlapComeInAnyOrder(String key) {
        session.set(Setting.BATCH_ROWS.key(), 100);
        assertSortedOnGpu("SELECT id, " + key + " k FROM range(0, 1000, 1, 1) SORT BY k");
        assertSortedOnGpu("SELECT id, " + key + " k FROM range(0, 1000, 1, 1) ORDER BY k, id LIMIT 130");
    }

    @Test
    void topRowsWithAnOffset() {
        session.set(Setting.BATCH_ROWS.key(), 40);
        assertSortedOnGpu("SELECT str0, n + 1 FROM t ORDER BY str0 DESC, n LIMIT 70 OFFSET 30");
        assertSortedOnGpu("SELECT id FROM range(0, 3000, 1, 3) ORDER BY hash(id) LIMIT 5000");
    }

    @Test
    void limitsUnionsAndCoalescesPassBatchesOn() {
        Result result = session.compare("""
                SELECT /*+ COALESCE(1) */ * FROM (SELECT n + 1, str0, dec1 FROM t UNION ALL SELECT n + 2, str1, dec1 FROM t) LIMIT 2000 OFFSET 700""").assertAllOnGpu();
        assertEquals(1, result.nodes(ColumnarToRowTransition.class).size(), result::plan);
        result = session.compare("SELECT sum(x), count(s) FROM (SELECT n + 1 x, str0 s FROM t LIMIT 900 OFFSET 123)")
                .assertAllOnGpu();
        assertEquals(1, result.nodes(ColumnarToRowTransition.class).size(), result::plan);
    }

    @Test
    void aKeyFailsOnlyWhereSparkComputesIt() {
        assertTrue(session.compare("SELECT id FROM range(0, 50, 1, 1) SORT BY -id, 1 / (id - 7)")
                        .replayedBatches()
                > 0);
        assertEquals(
                Optional.of("DIVIDE_BY_ZERO"),
                session.compare("SELECT id FROM range(0, 50, 1, 1) SORT BY 1 / (id - 7)")
                        .error());
    }

    @ParameterizedTest
    @ValueSource(strings = {"SORT BY s, n % 9", "ORDER BY s DESC, n LIMIT 600", "ORDER BY s, n"})
    void sparkGoesOnFromTheRunsSoFar(String order) {
        session.set(Setting.BATCH_ROWS.key(), 200);
        Result result = session.compare(
                "SELECT n, " + Detours.replayedIf("n = 900", "IF(bool0, 'a', 'z')") + " s FROM t " + order);
        assertTrue(result.gpuBatches() >= 4 && result.replayedBatches() > 0, result::plan);
    }

    @Test
    void rowsOfVeryUnevenWidthAreMerged() {
        session.set(Setting.MEMORY_LIMIT.key(), "256k")
                .run(
                        "CREATE TABLE u USING parquet AS SELECT id, repeat(string(id % 7), IF(id % 7 = 1, 20000, 3)) s FROM range(0, 50, 1, 1)");
        assertSortedOnGpu("SELECT * FROM u SORT BY s");
    }

    @Test
    void anExecutorWithNoDeviceSortsWithSpark() {
        session.compareWithNoDevice("SELECT n, str0 FROM t ORDER BY dec1, n");
        session.compareWithNoDevice("SELECT n, str0 FROM t ORDER BY dec1, n LIMIT 9 OFFSET 2");
    }
}
