package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ROLLUP, CUBE and GROUPING SETS, which group their rows before they copy them wherever that gives Spark's answer. */
class GroupingSetsTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 71);
    private static final int QUERIES = 12;
    private static final List<String> KEYS = List.of(
            "bool0", "byte0", "long0", "dec4", "str0", "bin0", "date0", "n % 7", "upper(str1)", "struct(bool1, n % 2)");
    private static final List<String> FUNCTIONS = List.of(
            "count(*)",
            "count(str1) FILTER (WHERE int1 > 0)",
            "count(DISTINCT bool1)",
            "sum(int0)",
            "try_sum(short0)",
            "sum(dec0)",
            "sum(dec3) FILTER (WHERE bool1)",
            "avg(int1)",
            "avg(dec0)",
            "avg(dec2)",
            "min(long1)",
            "max(dec5)",
            "max(date1)");

    @TempDir
    static Path folder;

    private final Session session = new Session();

    @BeforeAll
    static void writeTable() {
        Session.writeEdgeValues(folder.resolve("t"), SEED, 1500);
    }

    @BeforeEach
    void viewTable() {
        session.view(folder.resolve("t"));
    }

    @AfterEach
    void close() {
        session.close();
    }

    /** The stage that groups the rows, if another stage copies its groups. */
    private static Optional<WebGpuStageExec> firstGrouping(Result result) {
        return result.stages().stream()
                .filter(stage -> stage.operators().bottomUp().get(0) instanceof ExpandExec)
                .map(WebGpuStageExec::child)
                .filter(child -> child instanceof WebGpuStageExec stage
                        && stage.operators().top() instanceof HashAggregateExec)
                .map(WebGpuStageExec.class::cast)
                .findAny();
    }

    private static List<String> some(List<String> choices, int count, Random random) {
        List<String> shuffled = new ArrayList<>(choices);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, count);
    }

    @Test
    void onlyTheFinestGroupsAreCopied() {
        Result result = session.compare("SELECT n % 2, n % 5, avg(int0) FROM t GROUP BY ROLLUP (n % 2, n % 5)")
                .assertAllOnGpu();
        assertEquals(
                10,
                firstGrouping(result).orElseThrow().longMetric("numOutputRows").value());
    }

    @Test
    void randomKeysAndFunctions() {
        Random random = new Random(SEED);
        for (int query = 0; query < QUERIES; query++) {
            session.set(Setting.BATCH_ROWS.key(), random.nextBoolean() ? 400 : 4000)
                    .set("spark.sql.adaptive.enabled", random.nextBoolean())
                    .set("spark.sql.ansi.enabled", random.nextBoolean());
            List<String> keys = some(KEYS, 2 + random.nextInt(2), random);
            String all = String.join(", ", keys);
            String sets = List.of("ROLLUP (%1$s)", "CUBE (%1$s)", "GROUPING SETS ((%2$s), (%1$s), (), (%1$s))")
                    .get(query % 3)
                    .formatted(all, keys.get(1));
            List<String> columns = new ArrayList<>(List.of(all, "grouping_id()"));
            columns.addAll(some(FUNCTIONS, query % 4, random));
            Result result = session.compare("SELECT " + String.join(", ", columns) + " FROM t GROUP BY " + sets);
            assertEquals(0, result.replayedBatches(), result::plan);
            assertTrue(firstGrouping(result).isPresent(), result::plan);
        }
    }

    /** Rows 0 and 2 are one finest group, and row 1 is another, so grouping first would change the order of the values. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(element_at(array(9223372036854775807, -1, 1), n + 1))",
                "sum(element_at(array(9e37BD, -9e37BD, 9e37BD), n + 1))",
                "sum(element_at(array(1e16D, -1e16D, 1D), n + 1))",
                "avg(element_at(array(1152921504606846976, -1152921504606846976, 1), n + 1))",
                "min(element_at(array(1D, 0D, double('-0')), n + 1))",
                "first(nullif(n, 0), true)"
            })
    void aFunctionThatCanTellTheOrderSeesEachRow(String function) {
        String sql = "SELECT %s FROM t WHERE n < 3 GROUP BY GROUPING SETS ((n %% 2, n > 5), (n > 5), ())";
        assertTrue(firstGrouping(session.query(sql.formatted("max(n)"))).isPresent());
        Result result = session.compare(sql.formatted(function));
        assertEquals(Optional.empty(), firstGrouping(result), result::plan);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM t GROUP BY GROUPING SETS ((bool0), (byte0), (str0))",
                "SELECT count(*) FROM t GROUP BY ROLLUP (bool0)",
                "SELECT count(*) FROM t GROUP BY ROLLUP (bool0, bool1, byte0, byte1, short0)",
                "SELECT count(*) FROM t GROUP BY ROLLUP (bool0, double0)",
                "SELECT count(DISTINCT bool0), count(DISTINCT byte0), count(DISTINCT bool0, byte0), sum(n) FROM t",
                "SELECT k, sum(v) FROM t UNPIVOT INCLUDE NULLS (v FOR k IN (n, int0, int1)) GROUP BY k",
                "SELECT k, count(*) FROM t UNPIVOT INCLUDE NULLS (v FOR k IN (n, int0, int1)) GROUP BY k"
            })
    void otherCopiesAreOfRows(String sql) {
        Result result = session.compare(sql).assertAllOnGpu();
        assertEquals(Optional.empty(), firstGrouping(result), result::plan);
    }

    @Test
    void noRowsMakeNoGroups() {
        Result result = session.set("spark.sql.adaptive.enabled", false)
                .compare("SELECT count(*) FROM t WHERE n % 2 = 2 GROUP BY CUBE (bool0, bool1)");
        assertTrue(firstGrouping(result).isPresent(), result::plan);
        assertEquals(List.of(), result.rows());
    }

    @Test
    void anErrorInAnOperandIsSparks() {
        Result result = session.set("spark.sql.ansi.enabled", true)
                .compare("SELECT count(1 / (n - 700)) FROM t GROUP BY CUBE (bool0, bool1)");
        assertEquals(Optional.of("DIVIDE_BY_ZERO"), result.error());
        assertTrue(firstGrouping(result).isPresent(), result::plan);
    }

    @Test
    void sparkCanReplayBothGroupings() {
        session.compareWithNoDevice("SELECT bool0, n % 3, grouping_id(), " + String.join(", ", FUNCTIONS)
                + " FROM t GROUP BY CUBE (bool0, n % 3) ORDER BY 3, 1, 2");
    }
}
