package dev.sparkwebgpu.cluster;

import dev.sparkwebgpu.WebGpuPlugin;
import dev.sparkwebgpu.benchmark.SparkSubmit;
import dev.sparkwebgpu.compare.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A heap that is large enough for Spark is large enough with the plugin. */
@Tag("slow")
class SmallHeapTest {
    @Test
    void wideRowsPassEveryKindOfStage(@TempDir Path folder) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(SparkSubmit.script("spark-submit"), "--master", "local[2]", "--driver-memory", "800m"));
        Stream.of(
                        "spark.plugins=" + WebGpuPlugin.class.getName(),
                        "spark.webgpu.adapter=" + Session.adapter(),
                        "spark.webgpu.placement=always",
                        "spark.webgpu.strict=true",
                        "spark.ui.enabled=false",
                        "spark.sql.shuffle.partitions=2",
                        "spark.sql.autoBroadcastJoinThreshold=-1")
                .forEach(setting -> command.addAll(List.of("--conf", setting)));
        command.addAll(List.of(
                "--jars",
                SparkSubmit.PLUGIN_JAR,
                "--class",
                WideRowsJob.class.getName(),
                SparkSubmit.packJob(folder, WideRowsJob.class).toString()));

        SparkSubmit job = SparkSubmit.execute(folder, Map.of(), command).assertStatus(0);

        WideRowsJob.QUERIES.forEach(sql -> job.assertPrints("Wrote " + sql));
    }
}
