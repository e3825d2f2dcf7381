package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is fused, what is split, and how stages live among Spark's other rules. */
class PlanningTest {
    private final Session session = new Session()
            .run("CREATE TABLE t USING parquet AS SELECT id, id % 10 k, 'v' || id s FROM range(0, 3000, 1, 2)");

    @AfterEach
    void close() {
        session.close();
    }

    @Test
    void aChainIsOneStageStraightOverTheScan() {
        Result result = session.compare(
                        "chain",
                        () -> session.spark()
                                .table("t")
                                .selectExpr("id * k + 1 AS x", "s")
                                .selectExpr("x * x AS y", "explode(array(s, 'z')) AS e")
                                .where("y % 3 = 1 AND e > 'v2'")
                                .selectExpr("y + y", "upper(e)"))
                .assertAllOnGpu();

        assertEquals(1, result.stages().size(), result::plan);
        assertInstanceOf(FileSourceScanExec.class, result.stages().get(0).child());
        assertEquals(List.of(), result.nodes(ProjectExec.class));
    }

    @Test
    void oneExpressionThatStaysWithSparkLeavesTheRestOnTheGpu() {
        Result result = session.compare("SELECT id * 2, k + 1, " + Detours.onSpark("s") + " FROM t WHERE k > 2 AND "
                        + Detours.onSpark("s") + " LIKE '%7%' AND id % 3 = 0")
                .assertOnGpu();

        assertEquals(List.of(Detours.TOO_DEEP, Detours.TOO_DEEP), result.reasons());
        assertEquals(2, result.stages().size(), result::plan);
        assertTrue(
                result.stages()
                        .get(0)
                        .toString()
                        .lines()
                        .findFirst()
                        .orElseThrow()
                        .matches(".*\\* 2.*\\+ 1.*% 3.*"),
                result::plan);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "EXTENDED", "FORMATTED"})
    void explainShowsStagesAndReasons(String mode) {
        assumeTrue(Session.IS_SPARK_4);
        String text = session.query("EXPLAIN " + mode + " SELECT soundex(s), id + 1 FROM t WHERE k > 2 ORDER BY 1")
                .rows()
                .get(0);

        assertTrue(
                text.contains("WebGpuStage") && text.contains("has the CPU evaluate a part: soundex is not supported"),
                text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT kurtosis(id), skewness(k) FROM t | kurtosis is not supported; skewness is not supported
            SELECT rand() + length(soundex(s)) FROM t | rand is not supported; soundex is not supported
            SELECT string(map(id, k)) FROM t | cast from map<bigint,bigint> to string
            SELECT luhn_check(s) FROM t | luhn_check is not supported
            SELECT /*+ SHUFFLE_REPLICATE_NL(t) */ t.id FROM t CROSS JOIN t u | nothing reads a column of its right side
            SELECT * FROM t | no stage reads it
            """)
    void explainNamesEveryBlockerOfEveryOperator(String sql, String reason) {
        assumeTrue(Session.IS_SPARK_4);
        String text = session.query("EXPLAIN " + sql).rows().get(0);

        assertTrue(text.contains(reason), text);
        assertFalse(text.contains("only picks columns"), text);
    }

    @Test
    void aFormattedPlanNamesTheFusedOperatorsAndCanShowTheirKernels() {
        String explain = "EXPLAIN FORMATTED SELECT id * 2 FROM t WHERE s > 'secret'";
        String plain = session.query(explain).rows().get(0);
        assertTrue(
                plain.contains("+- WebGpuStage (Project <- Filter) (2)") && plain.contains("\nFilter (isnotnull(s#"),
                plain);
        assertFalse(plain.contains("@compute"), plain);

        assumeTrue(Session.IS_SPARK_4);
        String kernels = session.set(Setting.EXPLAIN_WGSL.key(), true)
                .query(explain)
                .rows()
                .get(0)
                .split("== spark-webgpu: WGSL ==", -1)[1];
        assertTrue(
                kernels.contains("// WebGpuStage (Project <- Filter), kernel") && kernels.contains("@compute"),
                kernels);
        assertFalse(kernels.contains("secret"), kernels);
    }

    @Test
    void metricsGiveTheBytesMovedAndTheCauseOfEachReplay() {
        Result plain = session.compare("SELECT id + 1 FROM t").assertAllOnGpu();
        assertTrue(plain.total("uploadedBytes") > 0 && plain.total("readBackBytes") >= 3000 * Long.BYTES);

        Map.of(
                        "replaysForValues", "SELECT (s || string(X'FF')) LIKE lag(s) OVER (ORDER BY id) FROM t",
                        "replaysForErrors", "SELECT try_sum(id + 9000000000000000000) FROM t",
                        "replaysForRoom",
                                "SELECT length(text) FROM (SELECT repeat(s, 30000) text, rand() FROM t WHERE id = 77 ORDER BY 2)")
                .forEach((cause, sql) -> {
                    Result result = session.set(Setting.MEMORY_LIMIT.key(), cause.endsWith("Room") ? "128k" : "64m")
                            .compare(sql);
                    assertTrue(result.total(cause) > 0, sql);
                    assertEquals(result.replayedBatches(), result.total(cause), sql);
                });
    }

    @Test
    void aColumnThatCanFailRunsAboveAnUnsupportedOneBeforeIt() {
        Result result = session.compare("SELECT id * 2, " + Detours.onSpark("s") + ", k + 1, length(s) FROM t")
                .assertOnGpu();

        assertEquals(
                List.of(List.of("(k + 1)"), List.of("(id * 2)", "length(s)")),
                result.stages().stream()
                        .map(stage -> Scala.list(
                                        ((ProjectExec) stage.operators().top()).projectList())
                                .stream()
                                .filter(Alias.class::isInstance)
                                .map(NamedExpression::name)
                                .toList())
                        .toList());
    }

    @Test
    void expressionsTooLargeForAKernelAreCutOrLeft() {
        String huge = IntStream.range(0, 700)
                .mapToObj(arm -> "WHEN id = " + arm + " THEN k + " + arm)
                .collect(Collectors.joining(" "));
        assertTrue(session.compare("SELECT CASE " + huge + " END, id + 1 FROM t")
                .assertOnGpu()
                .reasons()
                .get(0)
                .contains("too large"));

        session.set("spark.sql.ansi.enabled", false);
        Result cut = session.compare("squares", () -> {
            Dataset<Row> rows = session.spark().table("t").select("id");
            for (int step = 0; step < 14; step++) {
                rows = rows.selectExpr("id * id + 1 AS id");
            }
            return rows;
        });
        assertTrue(cut.assertAllOnGpu().stages().size() > 1, cut::plan);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void subqueriesRunOnceAndReachTheKernel(boolean adaptive) {
        session.set("spark.sql.adaptive.enabled", adaptive);
        String mean = "(SELECT avg(id) FROM t WHERE k + 1 = 4)";
        Result result = session.compare("SELECT id - " + mean
                        + ", (SELECT max(s) FROM t) || s, (SELECT min(k) FROM t WHERE id + 1 < 0) FROM t WHERE id > "
                        + mean)
                .assertAllOnGpu();
        assertEquals(1501, result.rows().size());

        session.compare("SELECT id + (SELECT k FROM t) FROM t");
        session.compare("SELECT id div ((SELECT min(k) FROM t) + k) FROM t");
        session.compare(
                        "SELECT id + 1 FROM t WHERE k IN (SELECT id + 1 FROM t WHERE id < 3) AND EXISTS (SELECT 1 FROM t u WHERE u.id * 2 = t.id) ORDER BY 1")
                .assertOnGpu();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void equalExchangesAreReusedAndOthersAreNot(boolean adaptive) {
        session.set("spark.sql.adaptive.enabled", adaptive).set("spark.sql.autoBroadcastJoinThreshold", -1);
        String side = "(SELECT id %% 7 j, count(*) n FROM t WHERE k > %s GROUP BY 1)";
        String join = "SELECT * FROM " + side + " a JOIN " + side + " b USING (j) ORDER BY j";
        String subquery = "(SELECT min(k) + 3 FROM t)";

        assertEquals(
                1,
                session.compare(join.formatted(3, 3))
                        .assertAllOnGpu()
                        .nodes(ReusedExchangeExec.class)
                        .size());
        assertEquals(
                0,
                session.compare(join.formatted(3, 4))
                        .assertAllOnGpu()
                        .nodes(ReusedExchangeExec.class)
                        .size());
        assertFalse(session.compare(join.formatted(subquery, subquery))
                .assertAllOnGpu()
                .nodes(ReusedExchangeExec.class)
                .isEmpty());
    }

    @Test
    void partitioningAndOrderSurviveAStage() {
        session.set("spark.sql.adaptive.enabled", false);
        Result result = session.compare(
                        "SELECT j, max(n) FROM (SELECT k j, hash(n) n FROM (SELECT k, id % 3, count(*) n FROM (SELECT * FROM t DISTRIBUTE BY k) GROUP BY 1, 2) WHERE n > 1) GROUP BY j")
                .assertAllOnGpu();

        assertEquals(1, result.nodes(ShuffleExchangeLike.class).size(), result::plan);
    }
}
