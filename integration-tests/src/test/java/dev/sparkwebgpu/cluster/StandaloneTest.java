package dev.sparkwebgpu.cluster;

import dev.sparkwebgpu.WebGpuPlugin;
import dev.sparkwebgpu.benchmark.SparkSubmit;
import dev.sparkwebgpu.compare.Session;
import dev.sparkwebgpu.kernels.device.DeviceOptions;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real master on loopback, with one worker that has a GPU and one that has none. No driver has one. */
@Tag("slow")
class StandaloneTest {
    private static final Map<String, String> NO_GPU = Map.of("VK_DRIVER_FILES", "/no/driver.json");
    private static final String ADAPTER = Session.adapter();
    private static final String LARGE_FILES = "spark.sql.sources.fileCompressionFactor=" + Session.HUGE;
    private static final List<Process> DAEMONS = new ArrayList<>();

    @TempDir
    static Path folder;

    private static String master;
    private static Path jobJar;

    @BeforeAll
    static void startCluster() throws Exception {
        jobJar = SparkSubmit.packJob(folder, ClusterJob.class);
        Path script = SparkSubmit.unpackScript(folder, "find-gpus");
        Path resources = Files.writeString(folder.resolve("worker.properties"), """
                spark.worker.resource.gpu.amount=2
                spark.worker.resource.gpu.discoveryScript=%s
                """.formatted(script));
        int port = SparkSubmit.freePort();
        master = "spark://127.0.0.1:" + port;
        start("master.Master", NO_GPU, "--port", String.valueOf(port));
        Map<String, String> discovery = Map.of(
                "SPARK_WEBGPU_JAR",
                SparkSubmit.PLUGIN_JAR,
                "SPARK_WEBGPU_SHARES",
                "2",
                "SPARK_WEBGPU_ADAPTER",
                ADAPTER);
        start(
                "worker.Worker",
                discovery,
                "--cores",
                "2",
                "--memory",
                "2g",
                "--work-dir",
                folder + "/with",
                "--properties-file",
                resources.toString(),
                master);
        start("worker.Worker", NO_GPU, "--cores", "1", "--memory", "1g", "--work-dir", folder + "/without", master);
    }

    private static void start(String daemon, Map<String, String> environment, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                SparkSubmit.script("spark-class"),
                "org.apache.spark.deploy." + daemon,
                "--host",
                "127.0.0.1",
                "--webui-port",
                "0"));
        command.addAll(List.of(arguments));
        Map<String, String> variables = new HashMap<>(environment);
        variables.put("SPARK_MASTER_OPTS", "-Dspark.master.rest.enabled=false");
        Redirect log = Redirect.to(Files.createTempFile(folder, daemon, ".log").toFile());
        DAEMONS.add(SparkSubmit.start(folder, variables, command, log));
    }

    @AfterAll
    static void stopCluster() {
        DAEMONS.forEach(SparkSubmit::end);
    }

    private static SparkSubmit submit(List<String> settings, String... steps) throws Exception {
        List<String> command = new ArrayList<>(
                List.of(SparkSubmit.script("spark-submit"), "--master", master, "--jars", SparkSubmit.PLUGIN_JAR));
        Stream.concat(
                        Stream.of(
                                "spark.plugins=" + ClusterJob.OtherPlugin.class.getName() + ","
                                        + WebGpuPlugin.class.getName(),
                                "spark.webgpu.adapter=" + ADAPTER,
                                "spark.webgpu.placement=always",
                                "spark.ui.enabled=false",
                                "spark.scheduler.minRegisteredResourcesRatio=1",
                                "spark.scheduler.maxRegisteredResourcesWaitingTime=4min",
                                "spark.sql.files.maxPartitionBytes=100k",
                                "spark.sql.autoBroadcastJoinThreshold=-1",
                                "spark.sql.adaptive.coalescePartitions.enabled=false",
                                "spark.sql.shuffle.partitions=3"),
                        settings.stream())
                .forEach(setting -> command.add("--conf=" + setting));
        command.addAll(List.of(
                "--class",
                ClusterJob.class.getName(),
                jobJar.toString(),
                Files.createTempDirectory(folder, "job").toString()));
        command.addAll(List.of(steps));
        return SparkSubmit.execute(folder, NO_GPU, command).assertStatus(0);
    }

    @Test
    void executorsWithAndWithoutAGpuWorkTogetherBesideOtherLibraries() throws Exception {
        Path jna = Path.of(com.sun.jna.Native.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        submit(
                        List.of(
                                "spark.cores.max=3",
                                "spark.sql.extensions=" + ClusterJob.OtherExtension.class.getName(),
                                "spark.executor.extraClassPath=" + jna),
                        "doctor",
                        "jna",
                        "query",
                        "write",
                        "stream",
                        "kill")
                .assertPrints("The other plugin started")
                .assertPrints("The other extension started")
                .assertPrints("|Verdict|usable")
                .assertPrints("|Verdict|jobs would run on the CPU: no Vulkan")
                .assertPrints("The job's JNA: ["
                        + com.sun.jna.Native.class.getPackage().getSpecificationVersion() + " 8]")
                .assertPrints("query: Spark's answer, on the GPU true, on the CPU true")
                .assertPrints("write: Spark's answer, on the GPU true")
                .assertPrints("the stream's result: Spark's answer")
                .assertPrints("Micro-batches: 2")
                .assertPrints("Stages in the stream: true")
                .assertPrints("kill: Spark's answer, on the GPU true")
                .assertPrints("An executor was killed: true");
    }

    @Test
    void whereNoExecutorHasAGpuThePlanIsSparksOwn() throws Exception {
        submit(
                        List.of(
                                "spark.cores.max=1",
                                "spark.webgpu.adapter=no such card",
                                "spark.webgpu.placement=auto",
                                LARGE_FILES),
                        "query")
                .assertPrints("spark-webgpu is running on the CPU")
                .assertPrints("query: Spark's answer, on the GPU false, on the CPU false");
    }

    @Test
    void thePlanGoesByWhatExecutorsReportOfTheirGpus() throws Exception {
        submit(
                        List.of(
                                "spark.executor.cores=2",
                                "spark.cores.max=2",
                                "spark.webgpu.imitate=no-64-bits",
                                "spark.webgpu.placement=auto",
                                LARGE_FILES),
                        "query")
                .assertPrints("lacks 64-bit integers")
                .assertPrints("on the CPU false");
    }

    @Test
    void twoExecutorsShareTheGpuThatSparkAssigns() throws Exception {
        long whole;
        try (GpuDevice device = GpuDevice.open(new DeviceOptions(ADAPTER, OptionalLong.empty(), Map.of()))) {
            whole = device.memoryBudget();
        }
        submit(
                        List.of(
                                "spark.cores.max=2",
                                "spark.executor.cores=1",
                                "spark.webgpu.placement=auto",
                                LARGE_FILES,
                                "spark.executor.resource.gpu.amount=1",
                                "spark.task.resource.gpu.amount=1"),
                        "doctor",
                        "query")
                .assertPrints("|Assigned gpu|0:1/2")
                .assertPrints("|Assigned gpu|0:2/2")
                .assertPrints("|Memory budget|" + ((whole / 2) >> 20) + " MiB")
                .assertPrints("query: Spark's answer, on the GPU true, on the CPU false");
    }
}
