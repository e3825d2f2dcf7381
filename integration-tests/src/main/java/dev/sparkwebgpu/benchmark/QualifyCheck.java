package dev.sparkwebgpu.benchmark;

import dev.sparkwebgpu.planner.qualify.EventLog;
import dev.sparkwebgpu.planner.qualify.QueryProfile;
import dev.sparkwebgpu.planner.qualify.SpeedUpModel;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Fits the numbers of {@code qualify}'s estimate to every other query of some measured runs, and checks it against the rest. */
@Command(
        name = "spark-submit --class dev.sparkwebgpu.benchmark.QualifyCheck spark-webgpu-benchmark.jar",
        description = "Compares the estimates of qualify with measured speed-ups.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class QualifyCheck implements Callable<Integer> {
    private static final double[] SHARES = {0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1
    };
    // Short queries would let the fit promise more than the tenfold gain of TPC-H at scale 30.
    private static final double LEAST_PLAIN = 0.1;
    private static final double[] STAGE_SECONDS = {0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5};

    /** @param logged the queries that one timed run started */
    private record Sample(String name, List<QueryProfile> logged, double measured) {
        double estimate(SpeedUpModel model) {
            return logged.stream().mapToDouble(QueryProfile::seconds).sum()
                    / logged.stream().mapToDouble(model::seconds).sum();
        }

        double error(double estimate) {
            return Math.abs(Math.log(estimate / measured));
        }
    }

    @Option(
            names = "--log",
            required = true,
            paramLabel = "PATH",
            description = "The event logs of jobs that ran the engine spark.")
    List<String> logs;

    @Option(
            names = "--report",
            required = true,
            paramLabel = "FILE",
            description = "The reports of those jobs, and of the same queries under the engine webgpu.")
    List<Path> reports;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    @Spec
    CommandSpec command;

    public static void main(String[] arguments) {
        Commands.run(new QualifyCheck(), arguments);
    }

    @Override
    public Integer call() throws IOException {
        List<Sample> samples = samples();
        if (samples.size() < 2) {
            throw new UsageException("Fewer than two queries are in the logs, and in the reports under both engines.");
        }
        List<Sample> fitting = half(samples, 0);
        List<Sample> checking = half(samples, 1);
        SpeedUpModel fitted = fit(fitting);
        PrintWriter out = command.commandLine().getOut();
        out.println("| Query | Measured | Estimated |\n|---|---|---|");
        checking.forEach(sample -> out.println(String.format(
                Locale.ROOT, "| %s | %.2f | %.2f |", sample.name(), sample.measured(), sample.estimate(fitted))));
        double typical = Math.exp(fitting.stream()
                .mapToDouble(sample -> Math.log(sample.measured()))
                .average()
                .orElseThrow());
        out.println("Of these " + checking.size()
                + " queries, which the fit has not seen, so many are within a factor of " + SpeedUpModel.SPREAD + ":");
        out.println(hits(checking, sample -> sample.estimate(fitted)) + " by the fitted " + fitted);
        out.println(hits(checking, sample -> typical)
                + String.format(Locale.ROOT, " by a speed-up of %.2f for all", typical));
        out.println("Fitted to all " + samples.size() + " queries, for the plugin to use: " + fit(samples));
        return ExitCode.OK;
    }

    private List<Sample> samples() throws IOException {
        Map<String, List<QueryProfile>> logged = new HashMap<>();
        for (String location : logs) {
            for (EventLog log : EventLog.at(location, new Configuration())) {
                log.profiles()
                        .forEach(query -> logged.computeIfAbsent(query.description(), key -> new ArrayList<>())
                                .add(query));
            }
        }
        List<Run> runs = reports.stream()
                .flatMap(file -> Report.read(file).runs().stream())
                .toList();
        List<Sample> samples = new ArrayList<>();
        for (List<Run> ofQuery : Comparison.group(runs, Run::query)) {
            Optional<Run> before = typical(ofQuery, Engine.SPARK);
            Optional<Run> after = typical(ofQuery, Engine.WEBGPU);
            if (before.isPresent() && after.isPresent()) {
                Run run = before.get();
                List<QueryProfile> queries = logged.get(Runner.description(run.query(), run.variant(), run.pass()));
                if (queries != null) {
                    samples.add(new Sample(
                            run.query(), queries, run.seconds() / after.get().seconds()));
                }
            }
        }
        return samples;
    }

    /** The median of an engine's warm passes, or its first pass if it has no other. A single pass can be off by a third. */
    private static Optional<Run> typical(List<Run> ofQuery, Engine engine) {
        List<Run> passes = ofQuery.stream()
                .filter(run -> run.variant().equals(engine.name()))
                .toList();
        List<Run> warm = passes.stream()
                .filter(run -> run.pass() > 1 || passes.size() == 1)
                .sorted(Comparator.comparingDouble(Run::seconds))
                .toList();
        return warm.stream().skip(Math.max(warm.size() - 1, 0) / 2).findFirst();
    }

    private static List<Sample> half(List<Sample> samples, int parity) {
        return IntStream.range(0, samples.size())
                .filter(index -> index % 2 == parity)
                .mapToObj(samples::get)
                .toList();
    }

    /** The least sum of the absolute logarithms of the errors, so that a few odd queries do not decide. */
    private static SpeedUpModel fit(List<Sample> samples) {
        Map<SpeedUpModel, Double> errors = new LinkedHashMap<>();
        for (double plain :
                Arrays.stream(SHARES).filter(share -> share >= LEAST_PLAIN).toArray()) {
            for (double text : SHARES) {
                for (double hostBound : SHARES) {
                    for (double stage : STAGE_SECONDS) {
                        SpeedUpModel model = new SpeedUpModel(plain, text, hostBound, stage);
                        errors.put(
                                model,
                                samples.stream()
                                        .mapToDouble(sample -> sample.error(sample.estimate(model)))
                                        .sum());
                    }
                }
            }
        }
        return Collections.min(errors.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    private static long hits(List<Sample> samples, ToDoubleFunction<Sample> estimate) {
        return samples.stream()
                .filter(sample -> sample.error(estimate.applyAsDouble(sample)) <= Math.log(SpeedUpModel.SPREAD))
                .count();
    }
}
