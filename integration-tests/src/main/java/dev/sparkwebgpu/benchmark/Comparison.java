package dev.sparkwebgpu.benchmark;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Sets each variant of a query against the first one. */
record Comparison(List<Line> lines) {
    enum Verdict {
        /** The first variant, which has no other to agree with. */
        BASELINE,
        SAME,
        DIFFERENT,
        /** From a job that stopped before it checked this answer, or from a command that leaves nothing to check. */
        UNCHECKED
    }

    /** The seconds of the passes after the first, or of the only pass. */
    record Warm(double median, double least, double most) {
        static Warm of(List<Run> passes) {
            double[] seconds = passes.stream()
                    .skip(passes.size() > 1 ? 1 : 0)
                    .mapToDouble(Run::seconds)
                    .sorted()
                    .toArray();
            int last = seconds.length - 1;
            return new Warm((seconds[last / 2] + seconds[(last + 1) / 2]) / 2, seconds[0], seconds[last]);
        }

        /** Adds up the queries' medians, and the ends of their ranges. */
        static Warm total(List<Line> lines) {
            return new Warm(
                    Line.sum(lines, line -> line.warm.median),
                    Line.sum(lines, line -> line.warm.least),
                    Line.sum(lines, line -> line.warm.most));
        }
    }

    /** A variant's first and last pass, and its warm time beside the baseline's. */
    record Line(Run first, Run last, Warm warm, Warm baseline, Verdict verdict) {
        static double sum(List<Line> lines, ToDoubleFunction<Line> figure) {
            return lines.stream().mapToDouble(figure).sum();
        }

        double ratio() {
            return warm.median / baseline.median;
        }
    }

    static Comparison of(List<Run> runs) {
        List<Line> lines = new ArrayList<>();
        for (List<Run> ofQuery : group(runs, Run::query)) {
            List<List<Run>> variants = List.copyOf(group(ofQuery, Run::variant));
            List<Run> baseline = variants.get(0);
            for (List<Run> passes : variants) {
                lines.add(new Line(
                        passes.get(0), last(passes), Warm.of(passes), Warm.of(baseline), verdict(passes, baseline)));
            }
        }
        return new Comparison(List.copyOf(lines));
    }

    boolean answersAgree() {
        return lines.stream().noneMatch(line -> line.verdict == Verdict.DIFFERENT);
    }

    private static Verdict verdict(List<Run> passes, List<Run> baseline) {
        List<Answer> answers = distinctAnswers(passes);
        List<Answer> expected = distinctAnswers(baseline);
        if (answers.isEmpty() || expected.isEmpty()) {
            return Verdict.UNCHECKED;
        }
        if (!answers.equals(expected.subList(0, 1))) {
            return Verdict.DIFFERENT;
        }
        return passes.equals(baseline) ? Verdict.BASELINE : Verdict.SAME;
    }

    private static List<Answer> distinctAnswers(List<Run> passes) {
        return passes.stream()
                .map(Run::answer)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private static Run last(List<Run> passes) {
        return passes.get(passes.size() - 1);
    }

    static <T> Collection<List<T>> group(List<T> items, Function<T, String> key) {
        return items.stream()
                .collect(groupingBy(key, LinkedHashMap::new, toList()))
                .values();
    }
}
