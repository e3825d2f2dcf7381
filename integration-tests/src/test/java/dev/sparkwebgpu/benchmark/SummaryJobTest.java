package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SummaryJobTest {
    private static final String SUITE = "logs & events";

    @TempDir
    Path folder;

    private final StringWriter output = new StringWriter();

    @BeforeEach
    void theRivalRuns() {
        report(Suite.RIVALS_REPORT, passes("q1", "a", 20, 8, 7, 9), passes("q2", "b", 5, 2, 2, 2));
    }

    @Test
    void givesMediansRangesRatiosAndTheTimeOfTheBus() throws Exception {
        report(Suite.OUR_REPORT, passes("q2", "b", 4, 4, 3, 6), passes("q1", "a", 6, 1, 1, 2));
        assertEquals(0, summarize(), output::toString);
        assertEquals(
                List.of(
                        SUITE,
                        "10.00 (9.00 to 11.00)",
                        "5.00 (4.00 to 8.00)",
                        "0.50",
                        "0.50",
                        "2.00, q2",
                        "1 of 2",
                        "25.00",
                        "10.00",
                        "0.40",
                        "0.25",
                        "2 of 2"),
                Stream.of(output.toString().lines().toList().get(2).substring(1).split("\\|", 0))
                        .map(String::strip)
                        .toList());
        String chart = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("chart.svg").toFile())
                .getDocumentElement()
                .getTextContent();
        assertTrue(chart.contains(SUITE) && chart.contains("0.50"), chart);
    }

    @Test
    void failsIfAnAnswerDiffers() {
        report(Suite.OUR_REPORT, passes("q1", "a", 1, 1, 1, 1), passes("q2", "wrong", 1, 1, 1, 1));
        assertEquals(1, summarize());
        assertTrue(output.toString().contains("THE ANSWERS DIFFER"), output::toString);
    }

    @Test
    void refusesAJobThatWasStopped() {
        report(Suite.OUR_REPORT, passes("q1", "a", 1, 1, 1, 1), passes("q2", "b", 1, 1, 1));
        assertEquals(2, summarize());
        assertTrue(output.toString().contains("differ in their scale, queries or passes"), output::toString);
    }

    private static List<Run> passes(String query, String answer, double... seconds) {
        return IntStream.range(0, seconds.length)
                .mapToObj(pass -> new Run(
                        query,
                        "engine",
                        pass + 1,
                        seconds[pass],
                        0,
                        0,
                        0,
                        5_000_000_000L,
                        new Answer(1, answer),
                        Map.of(),
                        OperatorCounts.NONE))
                .toList();
    }

    private void report(String name, List<Run> one, List<Run> other) {
        new Report(
                        "",
                        Map.of(),
                        List.of(Engine.WEBGPU),
                        1,
                        Stream.concat(one.stream(), other.stream()).toList())
                .write(folder.resolve(SUITE).resolve(name));
    }

    private int summarize() {
        var writer = new PrintWriter(output, true);
        return Commands.of(new SummaryJob())
                .setOut(writer)
                .setErr(writer)
                .execute(
                        "--bus=40",
                        "--chart=" + folder.resolve("chart.svg"),
                        folder.resolve(SUITE).toString());
    }
}
