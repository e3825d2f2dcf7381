package dev.sparkwebgpu.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.WebGpuPlugin;
import dev.sparkwebgpu.benchmark.SparkSubmit;
import dev.sparkwebgpu.compare.Session;
import dev.sparkwebgpu.planner.place.DryRun;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples and Spark's shells, under a real PySpark with nothing but the jar and the flag. */
@Tag("checkout")
@EnabledIfSystemProperty(named = "sparkwebgpu.pyspark", matches = ".+")
class PySparkTest {
    private static final Path EXAMPLES = Path.of("../examples").toAbsolutePath();
    private static final String ALWAYS = "--conf=spark.webgpu.placement=always";

    @TempDir
    Path folder;

    /** One of PySpark's commands, with the plugin. */
    private List<String> withPlugin(String command, String... arguments) throws IOException {
        List<String> line = new ArrayList<>(List.of(
                command,
                "--jars=" + Files.copy(Path.of(SparkSubmit.PLUGIN_JAR), folder.resolve("spark-webgpu.jar")),
                "--conf=spark.plugins=" + WebGpuPlugin.class.getName(),
                "--conf=spark.webgpu.adapter=" + Session.adapter(),
                "--conf=spark.sql.shuffle.partitions=2",
                "--conf=spark.ui.enabled=false"));
        line.addAll(List.of(arguments));
        return line;
    }

    /** Puts a command in PySpark's environment, with the file "input" as its input. */
    private static List<String> inEnvironment(List<String> command) {
        List<String> line = new ArrayList<>(List.of(
                "sh",
                "-c",
                "unset SPARK_HOME; exec env \"$@\" <input",
                "sh",
                "PATH=" + Path.of(System.getProperty("sparkwebgpu.pyspark"), "bin") + ":" + System.getenv("PATH"),
                "PYTHONPATH=" + EXAMPLES,
                "PYTHONDONTWRITEBYTECODE=1",
                "PYSPARK_DRIVER_PYTHON_OPTS=-i"));
        line.addAll(command);
        return line;
    }

    private SparkSubmit run(String command, String input, String... arguments) throws Exception {
        Files.writeString(folder.resolve("input"), input);
        return SparkSubmit.execute(folder, Map.of(), inEnvironment(withPlugin(command, arguments)))
                .assertStatus(0);
    }

    @Test
    void theShellRunsTheExamplesAndPandas() throws Exception {
        run(
                        "pyspark",
                        """
                import image_tensors, own_kernel, tall_matrix
                image_tensors.main(); own_kernel.main(); tall_matrix.main()
                from pyspark.sql.functions import pandas_udf
                halved = pandas_udf(lambda numbers: numbers // 2, "long")
                totals = spark.range(1000).where("id % 2 = 1").select(halved("id").alias("n")).selectExpr("sum(n) total")
                print("pandas has", totals.toPandas().total[0])
                totals.explain()
                """,
                        ALWAYS,
                        "--conf=spark.webgpu.strict=true",
                        "--conf=spark.sql.execution.arrow.pyspark.enabled=true")
                .assertPrints(
                        "red plane: [0.0, 0.0, 0.0, 0.0, 0.0, 16.0, 19.0, 0.0, 0.0, 28.0, 31.0, 0.0, 0.0, 0.0, 0.0, 0.0]")
                .assertPrints("WebGpuStage Project [id#")
                .assertPrints("6171 takes 261 steps")
                .assertPrints("Sample 7 has 20000 genes: [7.0, 17.0, 27.0]")
                .assertPrints("pandas has 124750")
                .assertPrints("WebGpuStage ArrowEvalPython")
                .assertPrints("<- Filter ((id#");
    }

    @Test
    @EnabledIfSystemProperty(named = "sparkwebgpu.data", matches = ".+")
    @Tag("slow")
    void aScriptIsForecastOnTheCpuAndThenRunsOnTheGpu() throws Exception {
        Files.writeString(folder.resolve("both.py"), """
                import sys, flights
                flights.main(sys.argv[1])
                from pyspark.sql.functions import avg, expr, pandas_udf
                table = flights.SparkSession.active().read.parquet(sys.argv[1] + "/flights-3m.parquet")
                hours = pandas_udf(lambda minutes: minutes / 60, "double")
                route = expr("regexp_replace(sha2(concat(origin, destination), 256), '[0-9]', '') < soundex(origin)")
                table.where(route | (table.delay > 0)).agg(avg(hours("delay"))).collect()
                flights.SparkSession.active().conf.set("spark.webgpu.placement", "auto")
                print("Now by cost")
                flights.main(sys.argv[1])
                """);

        String output = run(
                        "spark-submit",
                        "",
                        "--conf=spark.webgpu.placement=explain",
                        "--conf=spark.log.level=WARN",
                        "both.py",
                        System.getProperty("sparkwebgpu.data"))
                .assertPrints("The rest, most costly first")
                .assertPrints(" s  Python runs a UDF")
                .assertPrints(" s  soundex is not supported")
                .output();

        String[] halves = output.split("Now by cost", -1);
        Function<String, List<String>> answer = text ->
                text.lines().filter(line -> line.endsWith("minutes late")).toList();
        assertEquals(5, answer.apply(halves[0]).size(), output);
        assertEquals(answer.apply(halves[0]), answer.apply(halves[1]));
        assertTrue(halves[0].contains(DryRun.WOULD_RUN) && !halves[0].contains("WebGpuStage"), output);
        assertTrue(halves[1].contains("WebGpuStage HashAggregate"), output);
        assertTrue(
                Pattern.compile("would run [1-9]\\d*% of this job on the GPU")
                        .matcher(output)
                        .find(),
                output);
    }

    @ParameterizedTest
    @ValueSource(strings = {"arrow_udfs.py", "other_readers.py"})
    @Tag("slow")
    void aScriptAgreesWithSpark(String script) throws Exception {
        run(
                        "spark-submit",
                        "",
                        ALWAYS,
                        "--conf=spark.webgpu.strict=true",
                        "--conf=spark.log.level=OFF",
                        "--master=local[2]",
                        Path.of("src/test/python", script).toAbsolutePath().toString())
                .assertPrints("All cases agree");
    }

    @Test
    void theSqlShellExplainsAndAsksTheDoctor() throws Exception {
        run("spark-sql", """
                SELECT 'sum', sum(id * 2) FROM range(100);
                EXPLAIN SELECT id * 2 FROM range(100);
                SELECT item, value FROM webgpu_doctor();
                """, ALWAYS, "--conf=spark.sql.catalogImplementation=in-memory")
                .assertPrints("sum\t9900")
                .assertPrints("WebGpuStage Project")
                .assertPrints("Verdict\tusable");
    }

    @Test
    @Tag("slow")
    void aConnectClientUsesTheServersPlugin() throws Exception {
        int port = SparkSubmit.freePort();
        Files.writeString(folder.resolve("input"), """
                import own_kernel, tall_matrix
                spark = own_kernel.SparkSession.builder.getOrCreate()
                print("The session is of", type(spark).__module__)
                own_kernel.main(); tall_matrix.main()
                spark.range(9).selectExpr("id * 2").explain()
                from pyspark.sql.functions import pandas_udf
                spark.addArtifacts("library/rates.py", pyfile=True)
                taxed = spark.range(9).select(pandas_udf(lambda ids: ids * __import__("rates").TAX, "long")("id"))
                print("The session's own module gives", taxed.collect()[-1][0])
                taxed.explain()
                """);
        Files.writeString(Files.createDirectory(folder.resolve("library")).resolve("rates.py"), "TAX = 19");
        List<String> serve = withPlugin(
                "spark-submit",
                ALWAYS,
                "--conf=spark.webgpu.strict=true",
                "--conf=spark.log.level=WARN",
                "--conf=spark.connect.grpc.binding.address=127.0.0.1",
                "--conf=spark.connect.grpc.binding.port=" + port,
                "--class=org.apache.spark.sql.connect.service.SparkConnectServer");
        // A file that outlives the test, since the client cannot tell why a server did not start.
        Redirect log = Redirect.to(new File("target/connect-server.log"));
        Process server = SparkSubmit.start(folder, Map.of(), inEnvironment(serve), log);
        try {
            // The client retries until the server is up.
            SparkSubmit.execute(
                            folder, Map.of("SPARK_REMOTE", "sc://127.0.0.1:" + port), inEnvironment(List.of("python")))
                    .assertStatus(0)
                    .assertPrints("The session is of pyspark.sql.connect")
                    .assertPrints("6171 takes 261 steps")
                    .assertPrints("Sample 7 has 20000 genes")
                    .assertPrints("WebGpuStage Project")
                    .assertPrints("The session's own module gives 152")
                    .assertPrints("WebGpuStage ArrowEvalPython");
        } finally {
            SparkSubmit.end(server);
        }
    }
}
