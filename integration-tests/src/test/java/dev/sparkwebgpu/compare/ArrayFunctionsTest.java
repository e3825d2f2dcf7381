package dev.sparkwebgpu.compare;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded compositions of array functions and lambdas, over arrays with nulls and edge values. */
class ArrayFunctionsTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 18);
    private static final int QUERIES = Integer.getInteger("sparkwebgpu.trees", 12);
    private static final int ROWS = 200;
    private static final List<String> ELEMENTS = List.of(
            "int0, int1",
            "double0, double1",
            "str0, str1",
            "dec4, dec4 - 1",
            "bool0, bool1",
            "named_struct('f', float0, 's', str0), IF(bool1, NULL, named_struct('f', float1, 's', str1))");
    // In a form, A is an array, E an element, N a small number, and V a new name.
    private static final List<String> ARRAYS = List.of(
            "reverse(A)",
            "concat(A, A)",
            "concat(A, array(E), A)",
            "slice(A, nullif(N, 0), abs(N))",
            "array_insert(A, nullif(N, 0), E)",
            "array_append(A, E)",
            "array_prepend(A, E)",
            "array_repeat(E, N)",
            "transform(A, V -> coalesce(V, E))",
            "transform(A, (V, Vi) -> IF(Vi < N, V, E))",
            "transform(sequence(N, N), V -> get(A, V))",
            "zip_with(A, A, (V, Vr) -> IF(V < Vr, V, Vr))",
            "transform(arrays_zip(a, b), V -> coalesce(V.b, V.a))",
            "IF(exists(A, V -> V > E), A, A)",
            "filter(A, V -> V <= E)",
            "filter(A, (V, Vi) -> Vi <> N)",
            "array_remove(A, E)",
            "array_sort(A)",
            "sort_array(A, false)",
            "flatten(array(A, array(E), b))",
            "map_values(map_filter(map_from_arrays(sequence(1, 3), array(x, y, E)), (V, Vv) -> V > N OR array_contains(A, Vv)))");
    private static final List<String> RESULTS = List.of(
            "A",
            "A",
            "array_contains(A, E)",
            "forall(A, V -> V <> E)",
            "size(A)",
            "A = A",
            "named_struct('l', A, 'v', x) <=> named_struct('l', a, 'v', E)",
            "get(A, N)",
            "array_max(A)",
            "array_position(A, E)",
            "A < A",
            "xxhash64(A)",
            "aggregate(A, 0, (V, Vx) -> hash(V, Vx))",
            "map(1, A, 2, A)[N]",
            "exists(A, V -> array_contains(b, V))",
            "transform(A, V -> array_prepend(b, V))");
    private static final Pattern HOLE = Pattern.compile("\\b[AEN]\\b");

    private final Random random = new Random(SEED);
    private int names;

    @Test
    void compositionsAgreeWithSpark(@TempDir Path folder) {
        Session.writeEdgeValues(folder.resolve("edges"), SEED, ROWS);
        try (Session session = new Session().set("spark.sql.ansi.enabled", false)) {
            session.view(folder.resolve("edges"));
            for (int query = 0; query < QUERIES; query++) {
                String two = ELEMENTS.get(query % ELEMENTS.size());
                session.run("DROP TABLE IF EXISTS t", """
                        CREATE TABLE t USING parquet AS
                        SELECT slice(all, 1, pmod(byte0, 7)) a, slice(reverse(all), 2, pmod(short0, 4)) b, all[0] x, all[n %% 6] y,
                          byte1 %% 5 i, int0 %% 9 j
                        FROM (SELECT *, concat(two, lag(two, 1, two) OVER w, lag(two, 3, two) OVER w) all
                              FROM (SELECT *, array(%s) two FROM edges) WINDOW w AS (ORDER BY n))""".formatted(two));
                String columns = Stream.generate(() -> fill(oneOf(RESULTS), 1 + random.nextInt(2)))
                        .limit(4)
                        .collect(Collectors.joining(", "));
                Result result = session.compare("SELECT " + columns + " FROM t");
                result.assertOnGpu();
            }
        }
    }

    private String oneOf(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String fill(String form, int depth) {
        return HOLE.matcher(form.replace("V", "v" + names++)).replaceAll(hole -> switch (hole.group()) {
            case "A" -> depth == 0 ? oneOf(List.of("a", "b")) : fill(oneOf(ARRAYS), depth - 1);
            case "E" -> oneOf(List.of("x", "y"));
            default -> oneOf(List.of("int(i)", "j", "2", "-1"));
        });
    }
}
