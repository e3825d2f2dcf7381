package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryProgress;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Micro-batch streams, whose state and checkpoints stay Spark's. */
class StreamingTest {
    private static final String EVENTS = """
            SELECT timestamp_seconds(id * 9) ts, struct(id %% 3 a, nullif(string(id %% 5), '4') b) k, id
            FROM range(%d, %d, 1, 2)""";
    private static final int ROWS = 600;

    private final Session session = new Session()
            .set("spark.sql.shuffle.partitions", 3)
            // The last plan of a run is then one that has read rows.
            .set("spark.sql.streaming.noDataMicroBatches.enabled", false);
    private final List<SparkPlan> plans = new ArrayList<>();

    @AfterEach
    void close() {
        session.close();
    }

    @Test
    void aStatelessStreamRunsItsStages(@TempDir Path folder) throws Exception {
        String query = "SELECT id * 2 d FROM %s WHERE id %% 100 = 1";

        assertEquals(
                run(folder.resolve("spark"), query, "append", false),
                run(folder.resolve("ours"), query, "append", true));
        assertTrue(plans.get(0).toString().contains("WebGpuStage"), plans::toString);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT window, k, count(*), sum(id), min(k.b) FROM %s GROUP BY window(ts, '10 minutes'), k | append
            SELECT k.b, avg(id), max(ts) FROM %s WHERE id %% 7 > 0 GROUP BY 1                           | complete
            """)
    void aCheckpointResumesWithAndWithoutThePlugin(String query, String mode, @TempDir Path folder) throws Exception {
        List<List<String>> expected = run(folder.resolve("spark"), query, mode, false, false, false);

        assertEquals(expected, run(folder.resolve("mixed"), query, mode, true, false, true));
        assertFalse(expected.get(1).isEmpty());
        for (SparkPlan plan : plans) {
            assertTrue(
                    plan.exists(node -> node instanceof WebGpuExchangeExec
                            && node.exists(below -> below instanceof WebGpuStageExec stage
                                    && Aggregation.isCandidate(stage.operators().top())
                                    && stage.metrics().apply("gpuBatches").value() > 0
                                    && stage.metrics().apply("replayedBatches").value() == 0)),
                    plan::toString);
        }
    }

    /** Adds events and restarts the stream once for each flag, and returns the rows that each run gave. */
    private List<List<String>> run(Path folder, String query, String mode, boolean... withPlugin) throws Exception {
        String input = folder.resolve("in").toString();
        List<List<String>> runs = new ArrayList<>();
        for (boolean isOn : withPlugin) {
            Dataset<Row> events = session.spark().sql(EVENTS.formatted(runs.size() * ROWS, (runs.size() + 1) * ROWS));
            events.write().mode("append").parquet(input);
            session.set(Setting.ENABLED.key(), isOn);
            session.spark()
                    .readStream()
                    .schema(events.schema())
                    .parquet(input)
                    .withWatermark("ts", "1 minute")
                    .createOrReplaceTempView("events");
            // Only these two of Spark's sinks both resume from a checkpoint and can be read back.
            boolean appends = mode.equals("append");
            String output = folder.resolve("out").toString();
            StreamingQuery stream = session.spark()
                    .sql(query.formatted("events"))
                    .writeStream()
                    .outputMode(mode)
                    .format(appends ? "parquet" : "memory")
                    .queryName("sink")
                    .option("checkpointLocation", folder.resolve("checkpoint").toString())
                    .trigger(Trigger.AvailableNow())
                    .start(output);
            stream.awaitTermination();
            if (isOn) {
                // The classes on this path are in other packages from Spark 4.1 on.
                Object execution =
                        MethodUtils.invokeMethod(MethodUtils.invokeMethod(stream, "streamingQuery"), "lastExecution");
                plans.add(((QueryExecution) execution).executedPlan());
            }
            assertEquals(
                    ROWS,
                    Arrays.stream(stream.recentProgress())
                            .mapToLong(StreamingQueryProgress::numInputRows)
                            .sum());
            runs.add(session
                    .withoutPlugin(
                            () -> session.query("SELECT * FROM " + (appends ? "parquet.`" + output + "`" : "sink")))
                    .rows()
                    .stream()
                    .sorted()
                    .toList());
        }
        return runs;
    }
}
