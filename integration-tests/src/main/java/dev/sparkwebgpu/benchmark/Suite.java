package dev.sparkwebgpu.benchmark;

import static java.util.stream.Collectors.toSet;

import dev.sparkwebgpu.benchmark.Comparison.Line;
import dev.sparkwebgpu.benchmark.Comparison.Verdict;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The same queries, as the plugin and a rival ran them in a job each. Both lists are in the same order. */
record Suite(String name, List<Line> ours, List<Line> rivals) {
    static final String OUR_REPORT = "webgpu.json";
    static final String RIVALS_REPORT = "rival.json";

    /** Refuses the reports of jobs that did not do the same work, as when one was stopped. */
    static Suite read(Path folder) {
        Report rival = Report.read(folder.resolve(RIVALS_REPORT));
        Report plugin = Report.read(folder.resolve(OUR_REPORT));
        if (rival.engines().size() != 1
                || plugin.engines().size() != 1
                || plugin.runs().isEmpty()) {
            throw new UsageException("Each report in " + folder + " must hold runs of one engine.");
        }
        if (rival.scale() != plugin.scale() || !work(rival).equals(work(plugin))) {
            throw new UsageException("The reports in " + folder + " differ in their scale, queries or passes.");
        }
        List<Line> lines = Comparison.of(Stream.concat(runs(rival, RIVALS_REPORT), runs(plugin, OUR_REPORT))
                        .toList())
                .lines();
        return new Suite(
                String.valueOf(folder.toAbsolutePath().normalize().getFileName()),
                of(lines, OUR_REPORT),
                of(lines, RIVALS_REPORT));
    }

    private static Set<String> work(Report report) {
        return report.runs().stream().map(run -> run.query() + " " + run.pass()).collect(toSet());
    }

    private static Stream<Run> runs(Report report, String variant) {
        return report.runs().stream().map(run -> run.withVariant(variant));
    }

    private static List<Line> of(List<Line> lines, String variant) {
        return lines.stream()
                .filter(line -> line.last().variant().equals(variant))
                .toList();
    }

    /** Our total over the rival's. */
    double ratio(ToDoubleFunction<Line> seconds) {
        return Line.sum(ours, seconds) / Line.sum(rivals, seconds);
    }

    double warmRatio() {
        return ratio(line -> line.warm().median());
    }

    double geometricMean() {
        return Math.exp(Line.sum(ours, line -> Math.log(line.ratio())) / ours.size());
    }

    Line worst() {
        return ours.stream().max(Comparator.comparingDouble(Line::ratio)).orElseThrow();
    }

    long lost() {
        return ours.stream().filter(line -> line.ratio() > 1).count();
    }

    long count(Verdict verdict) {
        return ours.stream().filter(line -> line.verdict() == verdict).count();
    }
}
