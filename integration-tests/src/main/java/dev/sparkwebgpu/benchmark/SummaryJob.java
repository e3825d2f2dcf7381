package dev.sparkwebgpu.benchmark;

import dev.sparkwebgpu.benchmark.Comparison.Line;
import dev.sparkwebgpu.benchmark.Comparison.Verdict;
import dev.sparkwebgpu.benchmark.Comparison.Warm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Puts several suites into one table and one chart. It starts no Spark. */
@Command(
        name = "spark-submit --class dev.sparkwebgpu.benchmark.SummaryJob spark-webgpu-benchmark.jar",
        description = "Sets the plugin's times beside a rival's, with a row for each suite.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class SummaryJob implements Callable<Integer> {
    @Parameters(
            arity = "1..*",
            paramLabel = "SUITE",
            description = "A folder with the reports " + Suite.OUR_REPORT + " and " + Suite.RIVALS_REPORT + ".")
    List<Path> folders;

    @Option(names = "--rival", paramLabel = "NAME", defaultValue = "RAPIDS", description = "Default: ${DEFAULT-VALUE}.")
    String rival;

    @Option(names = "--bus", required = true, paramLabel = "GB/s", description = "The speed of the bus to the GPU.")
    double busSpeed;

    @Option(
            names = "--chart",
            paramLabel = "FILE",
            defaultValue = "suites.svg",
            description = "Default: ${DEFAULT-VALUE}.")
    Path chart;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    @Spec
    CommandSpec command;

    public static void main(String[] arguments) {
        Commands.run(new SummaryJob(), arguments);
    }

    @Override
    public Integer call() {
        Commands.requirePositive("--bus", busSpeed);
        List<Suite> suites = folders.stream().map(Suite::read).toList();
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "Suite",
                rival + ", warm s",
                "The plugin, warm s",
                "Ratio",
                "Geometric mean",
                "Worst query",
                "Queries lost",
                rival + ", first s",
                "The plugin, first s",
                "Ratio, first",
                "Bus alone, s",
                "Same answers"));
        suites.forEach(suite -> rows.add(cells(suite)));
        command.commandLine().getOut().println(MarkdownTable.of(rows));
        Commands.write(chart, SuiteChart.of(suites, rival));
        if (suites.stream().anyMatch(suite -> suite.count(Verdict.DIFFERENT) > 0)) {
            command.commandLine().getOut().println("\nTHE ANSWERS DIFFER.");
            return ExitCode.SOFTWARE;
        }
        return ExitCode.OK;
    }

    private List<String> cells(Suite suite) {
        String ofAll = " of " + suite.ours().size();
        return List.of(
                suite.name(),
                warm(suite.rivals()),
                warm(suite.ours()),
                number(suite.warmRatio()),
                number(suite.geometricMean()),
                number(suite.worst().ratio()) + ", " + suite.worst().last().query(),
                suite.lost() + ofAll,
                number(Line.sum(suite.rivals(), line -> line.first().seconds())),
                number(Line.sum(suite.ours(), line -> line.first().seconds())),
                number(suite.ratio(line -> line.first().seconds())),
                number(Line.sum(suite.ours(), line -> line.last().busBytes() / 1e9) / busSpeed),
                suite.count(Verdict.SAME) + ofAll);
    }

    private static String warm(List<Line> lines) {
        Warm total = Warm.total(lines);
        return String.format(Locale.ROOT, "%.2f (%.2f to %.2f)", total.median(), total.least(), total.most());
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }
}
