package dev.sparkwebgpu.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Aligns a Markdown table, so that it is also readable in a terminal. The first row is the header. */
final class MarkdownTable {
    private MarkdownTable() {}

    static String of(List<List<String>> rows) {
        var layout = new StringBuilder("|");
        var rule = new StringBuilder("|");
        IntStream.range(0, rows.get(0).size()).forEach(column -> {
            int width = rows.stream()
                    .mapToInt(row -> row.get(column).length())
                    .max()
                    .orElseThrow();
            layout.append(" %-").append(width).append("s |");
            rule.append("-".repeat(width + 2)).append('|');
        });
        List<String> text = new ArrayList<>();
        rows.forEach(row -> text.add(layout.toString().formatted(row.toArray())));
        text.add(1, rule.toString());
        return String.join("\n", text);
    }
}
