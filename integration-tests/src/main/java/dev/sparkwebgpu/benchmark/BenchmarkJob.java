package dev.sparkwebgpu.benchmark;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.commons.io.FilenameUtils;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The benchmark's command line, for spark-submit. */
@Command(
        name = "spark-submit [Spark's options] spark-webgpu-benchmark.jar",
        description = "Times queries under several engines, and checks that their answers agree.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class BenchmarkJob implements Callable<Integer> {
    private static final String DEFAULT_QUERIES = "select_where,unpivot,pivot,q1,q6";

    @Option(
            names = "--data",
            paramLabel = "FOLDER",
            description = "Where generated tables are kept. Only the steps of --sql need none.")
    @Nullable
    String dataFolder;

    @Option(
            names = "--scale",
            paramLabel = "N",
            defaultValue = "1",
            description = "The scale factor. Default: ${DEFAULT-VALUE}.")
    double scale;

    @Option(
            names = "--queries",
            split = ",",
            paramLabel = "NAME",
            description =
                    "'tpch' stands for q1 to q22, 'tpch_cached' for those on cached tables, 'tpcds' for ds1 to ds99, and 'pipelines' for steps of everyday pipelines. Default: the steps of --sql, or else "
                            + DEFAULT_QUERIES + ".")
    List<String> queries = new ArrayList<>();

    @Option(
            names = "--sql",
            paramLabel = "FILE",
            description = "Your own SQL to time. A line '-- name' names the step below it, and other statements are"
                    + " set-up. If no step is named, each query is one.")
    @Nullable
    Path sqlFile;

    @Option(
            names = "--passes",
            paramLabel = "N",
            defaultValue = "2",
            description =
                    "Times through the queries. With 0, the job only generates their tables. Default: ${DEFAULT-VALUE}.")
    int passes;

    @Option(
            names = "--engine",
            paramLabel = "NAME[:KEY=VALUE,...]",
            description = "Session settings to run under; the first is the baseline. Default: spark, and webgpu if"
                    + " the plugin is loaded.")
    List<Engine> namedEngines = new ArrayList<>();

    @Option(names = "--compare", paramLabel = "FILE", description = "Another job's report, to show and check too.")
    List<Path> otherReports = new ArrayList<>();

    @Option(
            names = "--output",
            paramLabel = "FILE",
            defaultValue = "benchmark.json",
            description = "The report, on the driver. Default: ${DEFAULT-VALUE}.")
    Path output;

    @Option(
            names = "--gpu-profile",
            description =
                    "After the timed passes, run each query again, and show the GPU's time by kernel. Needs local mode.")
    boolean profilesGpu;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    @Spec
    CommandSpec command;

    public static void main(String[] arguments) {
        Commands.run(new BenchmarkJob(), arguments);
    }

    @Override
    public Integer call() throws IOException {
        Commands.requirePositive("--scale", scale);
        if (passes < 0) {
            throw new UsageException("--passes must not be negative, but is " + passes + ".");
        }
        List<Workload> workloads = chooseWorkloads();
        List<Run> otherRuns = readOtherRuns(workloads);
        PrintWriter out = command.commandLine().getOut();

        List<Run> runs = new ArrayList<>();
        try (SparkSession spark = Commands.startSession("spark-webgpu benchmark");
                MemoryWatch watch = hasPluginInThisProcess(spark) ? new MemoryWatch() : null) {
            runs.addAll(measure(spark, workloads, out));
            if (watch != null) {
                out.printf("%nThe most MiB held: %s%n", watch);
            }
        }
        if (passes == 0) {
            return ExitCode.OK;
        }
        runs.addAll(otherRuns);
        Comparison comparison = Comparison.of(runs);
        out.printf("%nSeconds of the last pass, over all tasks:%n%n%s%n", ComparisonTable.formatProfiles(comparison));
        out.printf("%n%s%n", ComparisonTable.format(comparison));
        for (List<Comparison.Line> lines :
                Comparison.group(comparison.lines(), line -> line.last().variant())) {
            OperatorCounts operators = lines.stream()
                    .map(line -> line.last().operators())
                    .reduce(OperatorCounts.NONE, OperatorCounts::plus);
            if (operators.gpu() > 0) {
                out.printf("%n%s: %s%n", lines.get(0).last().variant(), operators.summary());
            }
        }
        out.printf("%nThe report is in %s.%n", output);
        if (!comparison.answersAgree()) {
            out.println("THE ANSWERS DIFFER.");
            return ExitCode.SOFTWARE;
        }
        return ExitCode.OK;
    }

    private List<Workload> chooseWorkloads() {
        List<SqlStep> usersSteps =
                sqlFile == null ? List.of() : SqlSetUp.steps(SqlFile.read(sqlFile), SqlSetUp.Prelude.NONE);
        if (queries.isEmpty() && sqlFile != null) {
            return List.copyOf(usersSteps);
        }
        List<Workload> workloads =
                Workloads.named(queries.isEmpty() ? List.of(DEFAULT_QUERIES.split(",", -1)) : queries, usersSteps);
        if (dataFolder == null && !Set.<Workload>copyOf(usersSteps).containsAll(workloads)) {
            throw new UsageException("Missing required option: '--data=FOLDER'");
        }
        return workloads;
    }

    private static boolean hasPluginInThisProcess(SparkSession spark) {
        return spark.sparkContext().isLocal()
                && spark.conf().get("spark.plugins", "").contains(Engine.PLUGIN_CLASS);
    }

    private List<Run> readOtherRuns(List<Workload> workloads) {
        List<String> names = workloads.stream().map(Workload::name).toList();
        List<Run> runs = new ArrayList<>();
        for (Path file : otherReports) {
            Report report = Report.read(file);
            if (report.scale() != scale) {
                throw new UsageException(file + " was measured at scale " + report.scale() + ", not " + scale + ".");
            }
            String prefix = FilenameUtils.getBaseName(file.toString()) + "/";
            report.runs().stream()
                    .filter(run -> names.contains(run.query()))
                    .forEach(run -> runs.add(run.withVariant(prefix + run.variant())));
        }
        return runs;
    }

    private List<Run> measure(SparkSession spark, List<Workload> workloads, PrintWriter out) {
        List<Engine> engines = Engine.choose(namedEngines, spark.conf().get("spark.plugins", ""));
        if (profilesGpu && !hasPluginInThisProcess(spark)) {
            throw new UsageException("--gpu-profile needs the plugin, and a local master.");
        }
        List<Run> runs = new ArrayList<>();
        // Written from the start and after each run, so a bad path shows early and a stopped job keeps its figures.
        Report.of(spark, engines, scale, runs).write(output);

        var data = new DataFolder(spark, Objects.requireNonNullElse(dataFolder, "."), out);
        Map<Workload, List<Variant>> variants = new LinkedHashMap<>();
        for (Workload workload : workloads) {
            variants.put(workload, engines.get(0).apply(spark, () -> workload.prepare(data, scale, engines)));
        }

        int total = passes * variants.values().stream().mapToInt(List::size).sum();
        var runner = new Runner(spark, passes);
        for (int pass = 1; pass <= passes; pass++) {
            for (var entry : variants.entrySet()) {
                Workload workload = entry.getKey();
                for (Variant variant : entry.getValue()) {
                    Run run = runner.run(workload.name(), workload.sink(), variant, pass);
                    runs.add(run);
                    Report.of(spark, engines, scale, runs).write(output);
                    out.printf(
                            Locale.ROOT,
                            "[%d/%d] pass %d, %s, %s: %.2f s, %d GPU batches, %d replayed, %d host rows%n",
                            runs.size(),
                            total,
                            pass,
                            run.query(),
                            run.variant(),
                            run.seconds(),
                            run.gpuBatches(),
                            run.replayedBatches(),
                            run.hostExpressionRows());
                }
            }
        }
        if (profilesGpu) {
            variants.forEach((workload, all) -> all.forEach(variant -> profile(runner, workload, variant, out)));
        }
        return runs;
    }

    /** Timestamps slow the device, so this run is not reported with the others. */
    private void profile(Runner runner, Workload workload, Variant variant, PrintWriter out) {
        GpuProfile profile = new GpuProfile();
        Run run = runner.run(workload.name(), workload.sink(), variant, passes + 1);
        String text = profile.finish();
        if (run.gpuBatches() > 0) {
            out.printf(Locale.ROOT, "%s, %s: %.2f s. %s%n", run.query(), run.variant(), run.seconds(), text);
        }
    }
}
