package dev.sparkwebgpu.benchmark;

import static dev.sparkwebgpu.benchmark.Comparison.Verdict.BASELINE;
import static dev.sparkwebgpu.benchmark.Comparison.Verdict.DIFFERENT;
import static dev.sparkwebgpu.benchmark.Comparison.Verdict.UNCHECKED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonTest {
    private static final Answer RIGHT = new Answer(2, "a");
    private static final Answer WRONG = new Answer(2, "b");

    @Test
    void aReportWithNoCountOfHostRowsOrBytesOpens(@TempDir Path folder) throws IOException {
        Run run = new Run("q1", "webgpu", 1, 5, 7, 2, 0, 0, RIGHT, Map.of(), OperatorCounts.NONE);
        Path file = folder.resolve("report.json");
        new Report("4.1.3", Map.of(), List.of(Engine.WEBGPU), 1, List.of(run)).write(file);
        Files.writeString(file, Files.readString(file).replaceAll("\"(hostExpressionRows|busBytes)\" : 0,", ""));

        assertFalse(Files.readString(file).matches("(?s).*(hostExpressionRows|busBytes).*"));
        assertEquals(List.of(run), Report.read(file).runs());
    }

    @Test
    void tabulatesEachVariantAndItsTotal() {
        Comparison comparison = Comparison.of(List.of(
                new Run("q1", "spark", 1, 9, 0, 0, 0, 0, RIGHT, Map.of(), OperatorCounts.NONE),
                new Run("q1", "webgpu", 1, 5, 7, 0, 0, 0, RIGHT, Map.of(), OperatorCounts.NONE),
                new Run("q1", "spark", 2, 8, 0, 0, 0, 0, RIGHT, Map.of(), OperatorCounts.NONE),
                new Run("q1", "webgpu", 2, 2, 7, 1, 40, 0, RIGHT, Map.of(), OperatorCounts.NONE),
                new Run("q6", "spark", 1, 1, 0, 0, 0, 0, WRONG, Map.of(), OperatorCounts.NONE),
                new Run("q6", "webgpu", 1, 4, 3, 0, 0, 0, WRONG, Map.of(), OperatorCounts.NONE)));
        assertEquals("""
                | Query     | Variant | First pass, s | Warm, s | Range, s     | Speed-up | GPU batches | Replayed | Host rows | Answer   |
                |-----------|---------|---------------|---------|--------------|----------|-------------|----------|-----------|----------|
                | q1        | spark   | 9.00          | 8.00    | 8.00 to 8.00 | 1.00x    | 0           | 0        | 0         | baseline |
                | q1        | webgpu  | 5.00          | 2.00    | 2.00 to 2.00 | 4.00x    | 7           | 1        | 40        | same     |
                | q6        | spark   | 1.00          | 1.00    | 1.00 to 1.00 | 1.00x    | 0           | 0        | 0         | baseline |
                | q6        | webgpu  | 4.00          | 4.00    | 4.00 to 4.00 | 0.25x    | 3           | 0        | 0         | same     |
                | 2 queries | spark   | 10.00         | 9.00    | 9.00 to 9.00 | 1.00x    | 0           | 0        | 0         |          |
                | 2 queries | webgpu  | 9.00          | 6.00    | 6.00 to 6.00 | 1.50x    | 10          | 1        | 40        |          |""", ComparisonTable.format(comparison));
    }

    @Test
    void theWarmTimeIsTheMedianOfThePassesAfterTheFirst() {
        List<Run> passes = Stream.of(20, 9, 2, 3, 4)
                .map(seconds -> new Run("q1", "spark", 1, seconds, 0, 0, 0, 0, RIGHT, Map.of(), OperatorCounts.NONE))
                .toList();
        assertEquals(new Comparison.Warm(3, 2, 9), Comparison.Warm.of(passes.subList(0, 4)));
        assertEquals(new Comparison.Warm(3.5, 2, 9), Comparison.Warm.of(passes));
    }

    @Test
    void oneWrongPassIsADifference() {
        Comparison comparison = Comparison.of(List.of(
                new Run("q1", "spark", 1, 1, 0, 0, 0, 0, RIGHT, Map.of(), OperatorCounts.NONE),
                new Run("q1", "webgpu", 1, 1, 0, 0, 0, 0, WRONG, Map.of(), OperatorCounts.NONE),
                new Run("q1", "webgpu", 2, 1, 0, 0, 0, 0, RIGHT, Map.of(), OperatorCounts.NONE),
                new Run("q1", "stopped", 1, 1, 0, 0, 0, 0, null, Map.of(), OperatorCounts.NONE)));
        assertEquals(
                List.of(BASELINE, DIFFERENT, UNCHECKED),
                comparison.lines().stream().map(Comparison.Line::verdict).toList());
        assertFalse(comparison.answersAgree());
    }
}
