package dev.sparkwebgpu.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sparkwebgpu.benchmark.BatchCounts;
import dev.sparkwebgpu.benchmark.PlanRecorder;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import scala.runtime.BoxedUnit;

/** Runs on a cluster, and throws unless each step gives Spark's answer. Its arguments are a folder and the steps. */
public final class ClusterJob {
    private static final String QUERY = """
            SELECT b.s, count(*), sum(a.d), max(a.place) FROM
              (SELECT *, row_number() OVER (PARTITION BY v ORDER BY k) place FROM facts WHERE k % 5 > 0) a
              JOIN facts b ON a.v = b.k
            GROUP BY b.s ORDER BY b.s""";

    private final SparkSession spark = SparkSession.builder().getOrCreate();
    private final String folder;

    private ClusterJob(String folder) {
        this.folder = folder;
    }

    /** A user's own plugin. */
    public static final class OtherPlugin implements SparkPlugin {
        @Override
        public DriverPlugin driverPlugin() {
            System.out.println("The other plugin started");
            return null;
        }

        @Override
        public ExecutorPlugin executorPlugin() {
            return null;
        }
    }

    /** A user's own extension. */
    public static final class OtherExtension implements SparkSessionExtensionsProvider {
        @Override
        public BoxedUnit apply(SparkSessionExtensions extensions) {
            System.out.println("The other extension started");
            return BoxedUnit.UNIT;
        }
    }

    public static void main(String[] arguments) throws Exception {
        ClusterJob job = new ClusterJob(arguments[0]);
        job.spark
                .sql(
                        "SELECT id k, pmod(hash(id), 9000) v, concat('s', id % 700) s, CAST(id / 7 AS DECIMAL(12, 2)) d FROM range(0, 40000, 1, 6)")
                .write()
                .mode("overwrite")
                .parquet(job.folder + "/facts");
        job.spark.read().parquet(job.folder + "/facts").createTempView("facts");
        for (String step : List.of(arguments).subList(1, arguments.length)) {
            switch (step) {
                case "doctor" ->
                    job.spark
                            .sql("SELECT * FROM webgpu_doctor()")
                            .collectAsList()
                            .forEach(row -> System.out.println(row.mkString("|")));
                case "query" -> job.check(step, () -> job.spark.sql(QUERY), () -> job.spark.sql(QUERY));
                case "jna" -> job.useOwnJna();
                case "write" -> job.write();
                case "stream" -> job.stream();
                case "kill" -> job.killAnExecutorInMidShuffle();
                default -> throw new IllegalArgumentException(step);
            }
        }
        job.spark.stop();
    }

    private void check(String step, Supplier<Dataset<Row>> withoutPlugin, Supplier<Dataset<Row>> withPlugin) {
        spark.conf().set("spark.webgpu.enabled", false);
        List<String> expected = sorted(withoutPlugin.get());
        spark.conf().set("spark.webgpu.enabled", true);
        try (PlanRecorder recorder = new PlanRecorder(spark)) {
            if (expected.isEmpty() || !expected.equals(sorted(withPlugin.get()))) {
                throw new IllegalStateException("The answers of " + step + " differ");
            }
            report(step, BatchCounts.of(recorder.plans()));
            System.out.printf(
                    "%s: rows that the GPU decoded %d, Spark decoded %d, the GPU encoded %d%n",
                    step,
                    BatchCounts.sumMetric(recorder.plans(), "gpuDecodedRows"),
                    BatchCounts.sumMetric(recorder.plans(), "sparkDecodedRows"),
                    BatchCounts.sumMetric(recorder.plans(), "gpuEncodedRows"));
        }
    }

    private static void report(String step, BatchCounts batches) {
        System.out.printf(
                "%s: Spark's answer, on the GPU %b, on the CPU %b%n", step, batches.gpu() > 0, batches.replayed() > 0);
    }

    private static List<String> sorted(Dataset<Row> rows) {
        return rows.collectAsList().stream().map(Row::toString).sorted().toList();
    }

    private void useOwnJna() {
        System.out.println("The job's JNA: "
                + spark.range(0, 8, 1, 8)
                        .toJavaRDD()
                        .map(row -> com.sun.jna.Native.class.getPackage().getSpecificationVersion() + " "
                                + com.sun.jna.Native.POINTER_SIZE)
                        .distinct()
                        .collect());
    }

    private void write() {
        Supplier<Dataset<Row>> written = () -> {
            spark.sql("SELECT s, sum(d) total, v % 3 part FROM facts GROUP BY s, v % 3")
                    .write()
                    .mode("overwrite")
                    .partitionBy("part")
                    .parquet(folder + "/written");
            return spark.read().parquet(folder + "/written");
        };
        check("write", written, written);
    }

    private void stream() throws Exception {
        UnaryOperator<Dataset<Row>> work = rows -> rows.where("v % 2 = 0")
                .selectExpr("upper(s) s", "d * 2 d")
                .groupBy("s")
                .sum("d");
        StreamingQuery query = work.apply(spark.readStream()
                        .schema(spark.table("facts").schema())
                        .option("maxFilesPerTrigger", 3)
                        .parquet(folder + "/facts"))
                .writeStream()
                .outputMode("complete")
                .format("memory")
                .queryName("streamed")
                .option("checkpointLocation", folder + "/checkpoint")
                .trigger(Trigger.AvailableNow())
                .start();
        query.awaitTermination();
        check("the stream's result", () -> work.apply(spark.table("facts")), () -> spark.table("streamed"));
        System.out.println("Micro-batches: " + query.recentProgress().length);
        System.out.println("Stages in the stream: " + explained(query).contains("WebGpuStage"));
    }

    private static String explained(StreamingQuery query) {

        ByteArrayOutputStream text = new ByteArrayOutputStream();
        scala.Console.withOut(new PrintStream(text, true, UTF_8), () -> {
            query.explain();
            return text;
        });
        return text.toString(UTF_8);
    }

    /** The lost blocks are written again, maybe by an executor of the other kind, after some of their like were read. */
    private void killAnExecutorInMidShuffle() {
        String marker = folder + "/killed";
        spark.udf()
                .register(
                        "fatal",
                        functions.udf(
                                (UDF1<Long, Long>) key -> {
                                    if (TaskContext.getPartitionId() == 3 && new File(marker).createNewFile()) {
                                        Runtime.getRuntime().halt(1);
                                    }
                                    return key;
                                },
                                DataTypes.LongType));
        Function<String, Dataset<Row>> query = key -> spark.sql("SELECT k + 1 k, s FROM facts")
                .repartition(7)
                .selectExpr(key + " k", "s")
                .groupBy("s")
                .agg(functions.expr("sum(k)"), functions.expr("count(*)"));
        check("kill", () -> query.apply("k"), () -> query.apply("fatal(k)"));
        System.out.println("An executor was killed: " + new File(marker).exists());
    }
}
