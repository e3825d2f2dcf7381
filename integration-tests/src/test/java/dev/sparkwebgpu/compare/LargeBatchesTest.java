package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large batches share memory with their file and with the stage before, and large tables of groups are packed on the device. */
@Tag("slow")
class LargeBatchesTest {
    private static final int ROWS = 300_000;

    @TempDir
    static Path folder;

    private final Session session = new Session().set("spark.sql.shuffle.partitions", 1);

    @BeforeAll
    static void writeTable() {
        try (Session writer = new Session()) {
            writer.withoutPlugin(() -> {
                writer.spark()
                        .sql("""
                                SELECT id, nullif(hash(id) %% 100000, 7) k, IF(id %% 11 = 0, NULL, md5(string(id %% 200000))) s,
                                  CAST(nullif(id %% 999, 5) / 4 AS decimal(9, 2)) short, CAST(id AS decimal(30, 3)) long, id %% 3 = 0 flag,
                                  array(id, nullif(id %% 7, 1)) list FROM range(0, %d, 1, 1)""".formatted(ROWS))
                        .write()
                        .option("parquet.block.size", 3 << 20)
                        .parquet(folder.resolve("t").toString());
                return writer;
            });
        }
    }

    @BeforeEach
    void readTable() {
        session.view(folder.resolve("t"));
    }

    @AfterEach
    void close() {
        session.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", list"})
    void aStageTakesPiecesOfTheBatchesOfTheStageBeneath(String nested) {
        // The bound cuts the groups at a row that does not begin a byte of their nulls.
        Result result = session.set(Setting.BATCH_ROWS.key(), 110_003)
                .compare("""
                        SELECT sum(hash(*)) FROM (
                          SELECT id, max(k), max(short), max(long), max(flag), s %s FROM t GROUP BY id, s %1$s)""".formatted(nested))
                .assertOnGpu();
        assertEquals(ROWS, result.total("gpuDecodedRows"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "s, flag", "k, short, long"})
    void groupsThatOutgrowOneMergeAreSplitAndKeepTheirOrder(String keys) {
        Result result = session.set(Setting.MEMORY_LIMIT.key(), "512m")
                .set(Setting.BATCH_ROWS.key(), 100_000)
                .compare(
                        "SELECT count(*), sum(hash(*)) FROM (SELECT %s, sum(id / 4), first(id), last(k) FROM t GROUP BY %1$s)"
                                .formatted(keys))
                .assertOnGpu();
        assertEquals(0, result.total("spilledBytes"));
    }

    @Test
    void aSharedBatchIsReplayed() {
        Result result =
                session.compare("SELECT sum(hash(id, m, %s)) FROM (SELECT id, s, max(short) m FROM t GROUP BY 1, 2)"
                        .formatted(Detours.replayedIf("id = 200000", "s")));
        assertTrue(result.replayedBatches() > 0, result::plan);
    }
}
