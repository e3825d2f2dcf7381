package dev.sparkwebgpu.cluster;

import dev.sparkwebgpu.benchmark.SparkSubmit;
import dev.sparkwebgpu.compare.Session;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hadoop's own resource manager and one node manager, on loopback. {@code bin/test-clusters} runs this. */
@EnabledIfSystemProperty(named = ExtendedSpark.JARS, matches = ".+")
class YarnTest {
    private static final List<Process> DAEMONS = new ArrayList<>();

    @TempDir
    static Path folder;

    private static ExtendedSpark spark;
    private static Path job;

    @BeforeAll
    static void startYarn() throws Exception {
        spark = ExtendedSpark.in(folder);
        job = SparkSubmit.packJob(folder, ClusterJob.class);
        Configuration site = new Configuration(false);
        for (String service : List.of(
                "resourcemanager",
                "resourcemanager.scheduler",
                "resourcemanager.resource-tracker",
                "resourcemanager.admin",
                "resourcemanager.webapp",
                "nodemanager",
                "nodemanager.localizer",
                "nodemanager.webapp")) {
            site.set("yarn." + service + ".address", "127.0.0.1:" + SparkSubmit.freePort());
        }
        site.set("yarn.nodemanager.local-dirs", folder + "/local");
        site.set("yarn.nodemanager.log-dirs", folder + "/logs");
        site.set("yarn.nodemanager.resource.memory-mb", "12288");
        site.set("yarn.nodemanager.vmem-check-enabled", "false");
        site.set("yarn.nodemanager.disk-health-checker.enable", "false");
        site.set(
                "yarn.nodemanager.env-whitelist",
                "JAVA_HOME,PATH,JAVA_TOOL_OPTIONS,VK_DRIVER_FILES,LD_LIBRARY_PATH,SPARK_LOCAL_IP");
        site.set(
                "yarn.resourcemanager.scheduler.class",
                "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler");
        site.set("yarn.resourcemanager.am.max-attempts", "1");
        try (OutputStream file = Files.newOutputStream(
                Files.createDirectory(folder.resolve("hadoop")).resolve("yarn-site.xml"))) {
            site.writeXml(file);
        }
        start("resourcemanager.ResourceManager");
        Session.await(() -> ExtendedSpark.listens(
                site.getSocketAddr("yarn.resourcemanager.address", "", 0).getPort()));
        start("nodemanager.NodeManager");
    }

    private static void start(String daemon) throws IOException {
        String java = System.getProperty("java.home");
        DAEMONS.add(SparkSubmit.start(
                folder,
                Map.of("JAVA_HOME", java),
                List.of(
                        java + "/bin/java",
                        "--add-opens=java.base/java.lang=ALL-UNNAMED",
                        "-cp",
                        folder + "/hadoop:" + spark.jars(),
                        "org.apache.hadoop.yarn.server." + daemon),
                Redirect.to(new File("target/" + daemon + ".log"))));
    }

    @AfterAll
    static void stopYarn() {
        DAEMONS.forEach(SparkSubmit::end);
    }

    /** YARN knows no GPUs here, so each executor finds its own with the jar alone. */
    @ParameterizedTest
    @ValueSource(strings = {"client", "cluster"})
    void executorsDiscoverTheirGpuAndGiveSparksAnswers(String mode) throws Exception {
        FileUtils.cleanDirectory(Files.createDirectories(folder.resolve("logs")).toFile());
        List<String> command = spark.submit(
                List.of(
                        "spark.master=yarn",
                        "spark.submit.deployMode=" + mode,
                        "spark.yarn.jars=local:" + spark.jars(),
                        "spark.yarn.stagingDir=" + folder,
                        "spark.executor.instances=2",
                        "spark.executor.memoryOverhead=2g",
                        "spark.scheduler.minRegisteredResourcesRatio=1",
                        "spark.scheduler.maxRegisteredResourcesWaitingTime=3min",
                        "spark.executor.resource.gpu.amount=1",
                        "spark.task.resource.gpu.amount=1",
                        "spark.webgpu.shares=2"),
                job,
                List.of(folder.resolve(mode).toString(), "doctor", "query", "write", "kill"));
        SparkSubmit submitted = SparkSubmit.execute(folder, Map.of("HADOOP_CONF_DIR", folder + "/hadoop"), command);
        new SparkSubmit(submitted.status(), submitted.output() + containersOutput())
                .assertStatus(0)
                .assertPrints("|Assigned gpu|0:1/2")
                .assertPrints("query: Spark's answer, on the GPU true, on the CPU false")
                .assertPrints("write: Spark's answer, on the GPU true, on the CPU false")
                .assertPrints("kill: Spark's answer, on the GPU true")
                .assertPrints("An executor was killed: true");
    }

    private static String containersOutput() throws IOException {
        StringBuilder output = new StringBuilder();
        for (File log : FileUtils.listFiles(folder.resolve("logs").toFile(), null, true)) {
            output.append(log.getName().startsWith("std") ? Files.readString(log.toPath()) : "");
        }
        return output.toString();
    }
}
