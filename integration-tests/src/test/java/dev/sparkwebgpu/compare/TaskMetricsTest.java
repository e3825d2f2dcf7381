package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.spark.executor.TaskMetrics;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks report the rows and bytes that they read and shuffle, as Spark's do. */
class TaskMetricsTest {
    private static final int ROWS = 150_000;

    @TempDir
    Path folder;

    private final Session session = new Session();

    @AfterEach
    void close() {
        session.close();
    }

    private long total(String sql, ToLongFunction<TaskMetrics> metric) {
        return session.metricsOf(() -> assertEquals("", session.query(sql).message())).stream()
                .mapToLong(metric)
                .sum();
    }

    /** Spark's reader takes a file of the second version's delta encoding, and reads again the rows of a replay. */
    @ParameterizedTest
    @CsvSource({"v1, v1, e", "v1, v2, e", "v2, v1, e", "v1, v1, odd"})
    void inputIsCountedWhicheverReaderTakesAFile(String first, String second, String odd) throws IOException {
        Path table = folder.resolve("t");
        session.withoutPlugin(() -> {
            for (String version : List.of(first, second)) {
                session.spark()
                        .sql("SELECT xxhash64(id) n, IF(id = 70000, '%s', 'e') s FROM range(0, %d, 1, 1)"
                                .formatted(odd, ROWS))
                        .write()
                        .option("parquet.writer.version", version)
                        .mode("append")
                        .parquet(table.toString());
            }
            return table;
        });
        session.set("spark.sql.files.minPartitionNum", 1)
                .set(Setting.BATCH_ROWS.key(), 20_000)
                .view(table);
        String sql = "SELECT n FROM t WHERE hash(" + Detours.replayedIf("s = 'odd'", "n") + ") = 7";
        long valueBytes = 2L * ROWS * Long.BYTES;
        // Spark does not count what it reads with Hadoop's vectored reads.
        session.set("parquet.hadoop.vectored.io.enabled", false);

        long bytes = total(sql, task -> task.inputMetrics().bytesRead());

        assertTrue(bytes > valueBytes * 0.95 && bytes < valueBytes * 2.2, bytes + " bytes");
        assertEquals(2 * ROWS, total(sql, task -> task.inputMetrics().recordsRead()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"id * 7", "string(id)"})
    void aShuffleCountsRowsAsRecords(String value) {
        String sql = "SELECT /*+ REPARTITION(3, id) */ id, hash(id) % 99999, " + value + " v FROM range(0, " + ROWS
                + ", 1, 2)";
        Result result = session.query(sql).assertAllOnGpu();

        assertEquals(ROWS, result.total("shuffleRecordsWritten"));
        assertEquals(ROWS, result.total("recordsRead"));
        assertEquals(ROWS, total(sql, task -> task.shuffleWriteMetrics().recordsWritten()));
        assertEquals(ROWS, total(sql, task -> task.shuffleReadMetrics().recordsRead()));
    }
}
