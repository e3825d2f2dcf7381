package dev.sparkwebgpu.benchmark;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The job of bin/demo, which submits it twice. Without the plugin it saves its runs, and with it, it compares. */
@Command(name = "DemoJob")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DemoJob implements Callable<Integer> {
    private static final int PASSES = 3;
    private static final String GENERATED_ROWS = """
            select date_add(date'2020-01-01', pmod(hash(id, 1), 1500)) day,
                   pmod(hash(id, 2), 200) - 120 delay,
                   pmod(hash(id, 3), 2500) + 50 distance,
                   cast(pmod(hash(id, 4), 90000) / 100 as decimal(12, 2)) fare,
                   elt(pmod(hash(id, 5), 4) + 1, 'ATL', 'DFW', 'ORD', 'SFO') origin
            from range(0, 4000000, 1, 4)""";

    @Option(
            names = "--folder",
            required = true,
            description = "For the generated table and the runs without the plugin.")
    Path folder;

    @Parameters(arity = "0..1", paramLabel = "PARQUET", description = "A table to query. Default: a generated one.")
    @Nullable
    String parquet;

    @Spec
    CommandSpec command;

    public static void main(String[] arguments) {
        Commands.run(new DemoJob(), arguments);
    }

    @Override
    public Integer call() throws IOException {
        PrintWriter out = command.commandLine().getOut();
        Path baseline = folder.resolve("without-plugin.json");
        var conf = new SparkConf().setAppName("spark-webgpu demo");
        boolean withPlugin = conf.get("spark.plugins", "").contains(Engine.PLUGIN_CLASS);
        if (withPlugin) {
            out.printf("%nDevice: %s%n", DemoDevice.choose(conf));
        }
        try (SparkSession spark = SparkSession.builder().config(conf).getOrCreate()) {
            Dataset<Row> table = openTable(spark, out);
            table.createOrReplaceTempView("demo");
            String sql = DemoQuery.over("demo", table.schema());
            List<Run> runs = measure(spark, sql, withPlugin ? "webgpu" : "spark");
            if (!withPlugin) {
                Report.of(spark, List.of(), 1, runs).write(baseline);
                return ExitCode.OK;
            }
            out.printf(
                    "%nQuery:%n%s%nPlan:%n%s%n", sql.indent(2), plan(spark, sql).indent(2));
            return compare(Report.read(baseline).runs(), runs, out);
        }
    }

    private Dataset<Row> openTable(SparkSession spark, PrintWriter out) {
        if (parquet == null) {
            return new DataFolder(spark, folder.toString(), out).table("flights", () -> spark.sql(GENERATED_ROWS));
        }
        try {
            return spark.read().parquet(parquet);
        } catch (Exception e) { // Scala throws checked exceptions without declaring them.
            if (e instanceof SparkThrowable) {
                throw new UsageException("Cannot read " + parquet + " as Parquet: "
                        + ExceptionUtils.getRootCause(e).getMessage());
            }
            throw e;
        }
    }

    private static List<Run> measure(SparkSession spark, String sql, String name) {
        var runner = new Runner(spark, PASSES);
        var variant = new Variant(name, new Engine(name, Map.of()), () -> spark.sql(sql));
        return IntStream.rangeClosed(1, PASSES)
                .mapToObj(pass -> runner.run("demo", Sink.NOOP, variant, pass))
                .toList();
    }

    private static String plan(SparkSession spark, String sql) {
        return spark.sql(sql).queryExecution().executedPlan().treeString();
    }

    private static int compare(List<Run> without, List<Run> with, PrintWriter out) {
        Comparison comparison =
                Comparison.of(Stream.concat(without.stream(), with.stream()).toList());
        out.printf("Without the plugin: %s%nWith the plugin:    %s%n", times(without), times(with));
        Run last = with.get(PASSES - 1);
        if (last.gpuBatches() == 0) {
            out.println("NOTHING RAN ON THE GPU: Spark computed both answers. The device and the plan above show why.");
        }
        out.printf("Batches on the GPU: %d, replayed by Spark: %d%n", last.gpuBatches(), last.replayedBatches());
        if (!comparison.answersAgree()) {
            out.printf(
                    "THE ANSWERS DIFFER: %s without the plugin, %s with it.%n",
                    without.get(PASSES - 1).answer(), last.answer());
            return ExitCode.SOFTWARE;
        }
        out.printf("The answers match: %s.%n", last.answer());
        return ExitCode.OK;
    }

    private static String times(List<Run> runs) {
        return String.format(
                Locale.ROOT,
                "%.2f s (first of %d runs: %.2f s)",
                runs.get(PASSES - 1).seconds(),
                PASSES,
                runs.get(0).seconds());
    }
}
