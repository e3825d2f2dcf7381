package dev.sparkwebgpu.benchmark;

import dev.sparkwebgpu.benchmark.SettingsSearch.Choice;
import dev.sparkwebgpu.benchmark.SettingsSearch.Trial;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Tunes an engine, so that a comparison is with its best. */
@Command(
        name = "spark-submit [Spark's options] --class dev.sparkwebgpu.benchmark.SearchJob spark-webgpu-benchmark.jar",
        description = "Searches for the session settings under which some queries are fastest.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class SearchJob implements Callable<Integer> {
    @Option(names = "--data", required = true, paramLabel = "FOLDER", description = "Where generated tables are kept.")
    String dataFolder;

    @Option(
            names = "--scale",
            paramLabel = "N",
            defaultValue = "1",
            description = "The scale factor. Default: ${DEFAULT-VALUE}.")
    double scale;

    @Option(
            names = "--queries",
            required = true,
            split = ",",
            paramLabel = "NAME",
            description = "The benchmark's queries to time.")
    List<String> queries;

    @Option(
            names = "--vary",
            required = true,
            paramLabel = "KEY=VALUE,...",
            description = "A setting and the values to try. The search starts from the first.")
    List<Choice> choices;

    @Option(
            names = "--output",
            paramLabel = "FILE",
            defaultValue = "best.properties",
            description = "The best settings and all trials, on the driver. Default: ${DEFAULT-VALUE}.")
    Path output;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    @Spec
    CommandSpec command;

    public static void main(String[] arguments) {
        Commands.run(new SearchJob(), arguments);
    }

    @Override
    public Integer call() throws IOException {
        Commands.requirePositive("--scale", scale);
        List<Workload> workloads = Workloads.named(queries);
        PrintWriter out = command.commandLine().getOut();
        try (SparkSession spark = Commands.startSession("spark-webgpu search")) {
            var data = new DataFolder(spark, dataFolder, out);
            var start = new Engine("search", SettingsSearch.start(choices));
            Map<Workload, Variant> variants = new LinkedHashMap<>();
            for (Workload workload : workloads) {
                // A workload may list another way to its rows before the engine's.
                List<Variant> all = start.apply(spark, () -> workload.prepare(data, scale, List.of(start)));
                variants.put(workload, all.get(all.size() - 1));
            }
            // This pass warms the JVM. A mistake that no setting would mend ends the job here.
            seconds(spark, variants, start.settings());
            SettingsSearch search = SettingsSearch.over(choices, settings -> trial(spark, variants, settings, out));
            Commands.write(output, search.properties());
            out.printf("%n%s%nThese settings are in %s.%n", search.properties(), output);
        }
        return ExitCode.OK;
    }

    private static Trial trial(
            SparkSession spark, Map<Workload, Variant> variants, Map<String, String> settings, PrintWriter out) {
        OptionalDouble seconds = OptionalDouble.empty();
        try {
            seconds = OptionalDouble.of(seconds(spark, variants, settings));
        } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
            // Some settings run out of memory, which is a result too.
            out.println(failure);
        }
        Trial trial = new Trial(settings, seconds);
        out.printf("%s: %s%n", settings, trial.outcome());
        return trial;
    }

    private static double seconds(SparkSession spark, Map<Workload, Variant> variants, Map<String, String> settings) {
        var engine = new Engine("search", settings);
        // No pass is the last, which would run each query again to check it.
        var runner = new Runner(spark, Integer.MAX_VALUE);
        return variants.entrySet().stream()
                .mapToDouble(entry -> runner.run(
                                entry.getKey().name(),
                                entry.getKey().sink(),
                                entry.getValue().under(engine),
                                1)
                        .seconds())
                .sum();
    }
}
