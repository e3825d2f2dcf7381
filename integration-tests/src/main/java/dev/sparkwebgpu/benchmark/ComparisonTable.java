package dev.sparkwebgpu.benchmark;

import dev.sparkwebgpu.benchmark.Comparison.Line;
import dev.sparkwebgpu.benchmark.Comparison.Warm;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A comparison as a table. */
final class ComparisonTable {
    private static final List<String> HEADER = List.of(
            "Query",
            "Variant",
            "First pass, s",
            "Warm, s",
            "Range, s",
            "Speed-up",
            "GPU batches",
            "Replayed",
            "Host rows",
            "Answer");

    private ComparisonTable() {}

    static String format(Comparison comparison) {
        List<List<String>> rows = new ArrayList<>(List.of(HEADER));
        for (Line line : comparison.lines()) {
            rows.add(cells(
                    line.last().query(), List.of(line), line.verdict().name().toLowerCase(Locale.ROOT)));
        }
        for (List<Line> ofVariant :
                Comparison.group(comparison.lines(), line -> line.last().variant())) {
            if (ofVariant.size() > 1) {
                rows.add(cells(ofVariant.size() + " queries", ofVariant, ""));
            }
        }
        return MarkdownTable.of(rows);
    }

    /** Where the time of each last pass went. */
    static String formatProfiles(Comparison comparison) {
        List<Run> runs = comparison.lines().stream().map(Line::last).toList();
        List<String> phases = runs.stream()
                .flatMap(run -> run.profile().keySet().stream())
                .distinct()
                .toList();
        List<List<String>> rows = new ArrayList<>();
        rows.add(Stream.concat(HEADER.stream().limit(2), phases.stream()).toList());
        for (Run run : runs) {
            Stream<String> seconds = phases.stream()
                    .map(phase ->
                            String.format(Locale.ROOT, "%.2f", run.profile().getOrDefault(phase, 0.0)));
            rows.add(Stream.concat(Stream.of(run.query(), run.variant()), seconds)
                    .toList());
        }
        return MarkdownTable.of(rows);
    }

    private static List<String> cells(String title, List<Line> lines, String verdict) {
        Warm warm = Warm.total(lines);
        return List.of(
                title,
                lines.get(0).last().variant(),
                String.format(
                        Locale.ROOT,
                        "%.2f",
                        Line.sum(lines, line -> line.first().seconds())),
                String.format(Locale.ROOT, "%.2f", warm.median()),
                String.format(Locale.ROOT, "%.2f to %.2f", warm.least(), warm.most()),
                String.format(
                        Locale.ROOT,
                        "%.2fx",
                        Line.sum(lines, line -> line.baseline().median()) / warm.median()),
                Long.toString(lines.stream()
                        .mapToLong(line -> line.last().gpuBatches())
                        .sum()),
                Long.toString(lines.stream()
                        .mapToLong(line -> line.last().replayedBatches())
                        .sum()),
                Long.toString(lines.stream()
                        .mapToLong(line -> line.last().hostExpressionRows())
                        .sum()),
                verdict);
    }
}
