package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.compare.Session;
import dev.sparkwebgpu.kernels.device.AdapterInfo;
import dev.sparkwebgpu.kernels.device.Adapters;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.serializer.KryoSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The plugin's jar under a real spark-submit. */
@Tag("slow")
class SparkSubmitTest {
    private static final List<String> FLAGS =
            List.of("--jars", SparkSubmit.PLUGIN_JAR, "--conf", "spark.plugins=" + Engine.PLUGIN_CLASS);
    private static final String ALWAYS = "--conf=spark.webgpu.placement=always";

    @TempDir
    Path folder;

    /** The two flags alone, on a machine with a GPU. */
    private static List<String> withPlugin(String... more) {
        List<String> options = new ArrayList<>(FLAGS);
        if (Adapters.list().stream().allMatch(AdapterInfo::software)) {
            options.addAll(List.of("--conf=spark.webgpu.adapter=software", ALWAYS));
        }
        options.addAll(List.of(more));
        return options;
    }

    @Test
    @EnabledIfSystemProperty(named = "sparkwebgpu.data", matches = ".+")
    void anUnchangedJobRunsOnTheGpuAndGivesSparksAnswer() throws Exception {
        String jar = SparkSubmit.packJob(folder, FlightsJob.class).toString();
        Run spark = runFlightsJob(List.of(), jar);
        Run plugin = runFlightsJob(withPlugin(), jar);

        assertTrue(spark.answer().rows() > 100_000, spark::toString);
        assertEquals(spark.answer(), plugin.answer());
        assertEquals(0, spark.gpuBatches());
        assertRanOnTheGpu(plugin);
    }

    private Run runFlightsJob(List<String> options, String jar) throws Exception {
        Path flights = Path.of(System.getProperty("sparkwebgpu.data"), "flights-3m.parquet")
                .toAbsolutePath();
        SparkSubmit.run(folder, options, "--class", FlightsJob.class.getName(), jar, flights.toString(), "run.json")
                .assertStatus(0);
        return Report.read(folder.resolve("run.json")).runs().get(0);
    }

    @Test
    void theGpuProfileNamesKernelsAndNeedsThePlugin() throws Exception {
        String[] job = {
            "--master=local[2]",
            "--class=" + BenchmarkJob.class.getName(),
            SparkSubmit.BENCHMARK_JAR,
            "--data=data",
            "--scale=0.01",
            "--queries=q6",
            "--passes=1",
            "--gpu-profile"
        };
        SparkSubmit.run(folder, withPlugin(ALWAYS), job)
                .assertStatus(0)
                .assertPrints("The GPU was busy")
                .assertPrints("decode/values");
        SparkSubmit.run(folder, List.of(), job).assertStatus(2).assertPrints("--gpu-profile needs the plugin");
    }

    @Test
    void executorsInTheirOwnProcessesRunOnTheGpu() throws Exception {
        SparkSubmit.execute(
                        folder,
                        Map.of("SCALE", "0.01", "QUERIES", "select_where,q10,q1_cached", "PASSES", "1"),
                        List.of(
                                SparkSubmit.unpackScript(folder, "cluster-benchmark")
                                        .toString(),
                                SparkSubmit.PLUGIN_JAR,
                                SparkSubmit.BENCHMARK_JAR,
                                "local-cluster[2,1,1024]",
                                folder.resolve("data").toString(),
                                "--conf=spark.webgpu.adapter=" + Session.adapter(),
                                ALWAYS,
                                "--conf=spark.serializer=" + KryoSerializer.class.getName(),
                                "--conf=spark.kryo.registrationRequired=true",
                                "--conf=spark.sql.shuffle.partitions=3",
                                "--conf=spark.sql.autoBroadcastJoinThreshold=40k"))
                .assertStatus(0)
                .assertPrints("Read-back");

        List<Run> runs = Report.read(folder.resolve("benchmark.json")).runs();
        assertEquals(
                List.of("spark", "webgpu", "spark", "webgpu", "spark", "webgpu"),
                runs.stream().map(Run::variant).toList());
        for (int i = 0; i < runs.size(); i += 2) {
            assertEquals(runs.get(i).answer(), runs.get(i + 1).answer());
            assertEquals(0, runs.get(i).gpuBatches());
            assertRanOnTheGpu(runs.get(i + 1));
            assertTrue(runs.get(i + 1).profile().get("Kernel") > 0);
        }
    }

    @Test
    void manyThreadsGetSparksAnswersAndLeaveNothingInUse() throws Exception {
        SparkSubmit.run(
                        folder,
                        withPlugin("--master=local[4]", ALWAYS, "--conf=spark.sql.shuffle.partitions=3"),
                        "--class",
                        LoadJob.class.getName(),
                        SparkSubmit.BENCHMARK_JAR,
                        "--data=" + folder.resolve("data"),
                        "--scale=0.002",
                        "--queries=q1,q12,q13",
                        "--seconds=5")
                .assertStatus(0)
                .assertPrints(" 0 wrong or failed")
                .assertPrints("GPU batches, 0 replayed")
                .assertPrints("deviceBytesInUse 0,");
    }

    @Test
    void theDemoSaysWhereItRanAndThatTheAnswersMatch() throws Exception {
        String table = folder.resolve("table").toString();
        try (LocalSpark local = LocalSpark.start()) {
            local.session()
                    .sql(
                            "select id - 9 `a.b %s`, id / 7 ratio, string(id) `back``tick`, array(id) list from range(1000)")
                    .write()
                    .parquet(table);
        }
        String[] demo = {"--class", DemoJob.class.getName(), SparkSubmit.BENCHMARK_JAR, "--folder=.", table};
        SparkSubmit.run(folder, List.of(), demo).assertStatus(0);

        List<String> options = new ArrayList<>(FLAGS);
        options.add(ALWAYS);
        SparkSubmit found = SparkSubmit.run(folder, options, demo)
                .assertStatus(0)
                .assertPrints("WebGpu")
                .assertPrints("replayed by Spark: 0")
                .assertPrints("The answers match: 990 rows");
        assertFalse(found.output().contains("NOTHING RAN"), found.output());

        options.add("--conf=spark.webgpu.adapter=no such adapter");
        SparkSubmit.run(folder, options, demo)
                .assertStatus(0)
                .assertPrints("Device: none")
                .assertPrints("NOTHING RAN ON THE GPU")
                .assertPrints("The answers match: 990 rows");

        // An application that embeds Spark may lack some of spark-submit's options.
        SparkSubmit.run(folder, withPlugin(ALWAYS, "--driver-java-options=-Dio.netty.noUnsafe=true"), demo)
                .assertStatus(0)
                .assertPrints("spark-webgpu is off: Arrow cannot reach memory")
                .assertPrints("The answers match: 990 rows");
    }

    private static void assertRanOnTheGpu(Run run) {
        assertTrue(run.gpuBatches() > 0, run::toString);
        assertEquals(0, run.replayedBatches(), run::toString);
    }
}
