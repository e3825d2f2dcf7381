package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.kernels.device.AdapterInfo;
import dev.sparkwebgpu.kernels.device.Adapters;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class TensorBenchmarksTest {
    private static final String JARS = "--jars=" + System.getProperty("sparkwebgpu.jar");
    private static final String ADAPTER =
            Adapters.list().stream().allMatch(AdapterInfo::software) ? Adapters.SOFTWARE : Adapters.AUTO;

    @TempDir
    Path folder;

    @Test
    void lambdasCpuAndGpuAgreeOnImages() throws Exception {
        List<String> options = List.of(
                "--master=local[2]",
                JARS,
                "--conf=spark.plugins=" + Engine.PLUGIN_CLASS,
                "--conf=spark.webgpu.adapter=" + ADAPTER,
                "--conf=spark.webgpu.placement=always",
                "--class=" + BenchmarkJob.class.getName(),
                SparkSubmit.BENCHMARK_JAR);
        SparkSubmit.run(
                        folder,
                        options,
                        "--data=data",
                        "--scale=0.001",
                        "--passes=1",
                        "--queries=tensor_transpose,tensor_where")
                .assertStatus(0);
        List<Run> runs = Report.read(folder.resolve("benchmark.json")).runs();
        assertEquals(
                List.of("lambdas", "spark", "webgpu", "lambdas", "spark", "webgpu"),
                runs.stream().map(Run::variant).toList());
        assertEquals(2, runs.stream().map(Run::answer).distinct().count());
        for (Run run : runs) {
            assertEquals(run.variant().equals("webgpu"), run.gpuBatches() > 0, run::toString);
            assertEquals(0, run.replayedBatches(), run::toString);
        }
    }

    @Test
    void timesTheKernelsAlone() throws Exception {
        List<String> options =
                List.of(JARS, "--class=" + TransposeKernelJob.class.getName(), SparkSubmit.BENCHMARK_JAR);
        SparkSubmit.run(folder, options, "--adapter=" + ADAPTER, "--mebibytes=8", "--repeats=1")
                .assertStatus(0)
                .assertPrints("| [224, 224, 3] | [2, 0, 1] | 32 | tiled |");
    }
}
