package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Queries up to the stated limits run on the GPU, and those past them stay on Spark with the reason. */
@Tag("slow")
class LargeQueriesTest {
    private static String listed(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }

    private static void assertStaysOnSpark(String reason, String sql) {
        try (Session session = new Session()) {
            Result result = session.query(sql);
            assertEquals("", result.message());
            assertEquals(List.of(), result.stages());
            assertEquals(List.of(reason), result.reasons().stream().distinct().toList());
        }
    }

    private static void assertRunsOnGpu(String sql) {
        try (Session session = new Session()) {
            session.compare("a large query", () -> session.spark().sql(sql)).assertAllOnGpu();
        }
    }

    @Test
    void columns() {
        IntFunction<String> query =
                count -> "SELECT " + listed(count, ", ", column -> "id + " + column + " c" + column) + " FROM range(3)";
        assertRunsOnGpu(query.apply(2048));
        assertStaysOnSpark("it has more than 2048 columns", query.apply(5000));
    }

    @Test
    void armsOfACase() {
        IntFunction<String> query = count -> "SELECT CASE "
                + listed(count, " ", arm -> "WHEN id = " + arm + " THEN " + 7 * arm) + " END FROM range(300)";
        assertRunsOnGpu(query.apply(100));
        assertStaysOnSpark("an expression is too large: it has more than 2000 operations", query.apply(2000));
    }

    @Test
    void regularExpressionsInOneCase() {
        String arms = listed(40, " ", arm -> "WHEN string(id) RLIKE '^" + arm + "[0-9]+$' THEN " + arm);
        assertStaysOnSpark(
                "an expression is too large: it has too many calls of large functions, such as regular expressions",
                "SELECT CASE " + arms + " END FROM range(300)");
    }

    @Test
    void valuesOfAList() {
        IntFunction<String> query = count ->
                "SELECT id FROM range(3000) WHERE id IN (" + listed(count, ", ", value -> 7 * value + "L") + ")";
        assertRunsOnGpu(query.apply(20_000));
        try (Session session = new Session()) {
            session.query(query.apply(100_000)).assertOnGpuBut(3000);
        }
    }

    @Test
    void aHugeLiteral() {
        assertStaysOnSpark(
                "a literal has more than 1048576 bytes",
                "SELECT id FROM range(3) WHERE string(id) = repeat('a', 100000000)");
    }

    @Test
    void aHugeValueIsReplayedAndItsNeighboursAreNot() {
        try (Session session = new Session()) {
            session.run(
                    "CREATE TABLE t USING parquet AS SELECT id, repeat('ab', if(id = 1, 50000000, 3)) s FROM range(0, 3, 1, 3)");
            Result result = session.compare("SELECT length(s), id + 1 FROM t");
            assertEquals(1, result.replayedBatches());
            assertTrue(result.gpuBatches() > 0);
        }
    }
}
