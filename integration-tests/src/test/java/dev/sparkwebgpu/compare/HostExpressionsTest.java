package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.runtime.env.CpuCounters;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Expressions that the CPU evaluates inside a stage: those with no kernel, and the rows that a kernel doubts. */
class HostExpressionsTest {
    private static final int ROWS = 3000;
    private static final Queue<Long> SEEN = new ConcurrentLinkedQueue<>();

    @TempDir
    static Path folder;

    private final Session session = new Session();

    @BeforeAll
    static void write() {
        try (Session writer = new Session()) {
            // Every hundredth text is too long for a kernel to read, or is not valid UTF-8.
            writer.run(
                    """
INSERT OVERWRITE DIRECTORY '%s' USING parquet
SELECT id, int(id %% 7) k, IF(id %% 11 = 0, NULL, id * 3) n, array(id, id + 1, id + 2) a, decimal(id / 4) d,
  CASE WHEN id = 1500 THEN repeat('x', 300000) WHEN id %% 100 = 0 THEN string(X'61FF62') ELSE concat('a', id, 'b') END s
FROM range(0, %d, 1, 2)""".formatted(folder.resolve("t"), ROWS),
                    "INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT int(id %% 3) k, id w FROM range(0, 6, 1, 1)"
                            .formatted(folder.resolve("small")));
        }
    }

    @BeforeEach
    void register() {
        session.view(folder.resolve("t"));
        session.view(folder.resolve("small"));
        session.spark()
                .udf()
                .register(
                        "seen",
                        (UDF1<Long, Long>) value -> {
                            SEEN.add(value == null ? -1 : value);
                            return value == null || value % 5 == 0 ? null : 2 * value;
                        },
                        DataTypes.LongType);
        session.spark()
                .udf()
                .register(
                        "strict",
                        (UDF1<Long, Long>) value -> {
                            if (value % 7 == 3) {
                                throw new IllegalArgumentException("It was given " + value);
                            }
                            return value;
                        },
                        DataTypes.LongType);
        session.spark()
                .udf()
                .register("on_task", (UDF1<Long, Boolean>) value -> TaskContext.get() != null, DataTypes.BooleanType);
        session.spark()
                .udf()
                .register("blow_up", (UDF1<Long, String>) value -> "y".repeat(20_000) + value, DataTypes.StringType);
    }

    @AfterEach
    void close() {
        session.close();
    }

    private static List<Long> takeSeen() {
        List<Long> seen = SEEN.stream().sorted().toList();
        SEEN.clear();
        return seen;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, seen(n) FROM t",
                "SELECT seen(id) + 1 FROM t WHERE k = 2",
                "SELECT id FROM t WHERE k > 2 AND seen(id) > 100 AND n > 30",
                "SELECT id FROM t WHERE k = 1 OR seen(id) > 100",
                "SELECT CASE WHEN k = 0 THEN seen(id) WHEN k = 1 THEN seen(-id) ELSE 0 END FROM t",
                "SELECT coalesce(n, seen(id)) FROM t",
                "SELECT n + seen(id) FROM t",
                "SELECT seen(seen(id)) FROM t",
                "SELECT seen(id) x, seen(id) + 1 y, struct(seen(id), k) z FROM t",
                "SELECT seen(e) FROM (SELECT explode(a) e FROM t WHERE k = 1)",
                "SELECT explode(array(seen(id), id)) FROM t WHERE k = 1",
                "SELECT seen(id % 7), count(*), sum(n) FROM t WHERE id > 10 GROUP BY 1",
                "SELECT k, avg(seen(id)), max(seen(id)) FROM t GROUP BY k",
                "SELECT k, sum(seen(id)) FILTER (WHERE n > 600), count(*) FROM t GROUP BY k",
                "SELECT seen(id + w) FROM t JOIN small USING (k)",
                "SELECT id, w FROM t JOIN small ON t.k = small.k AND seen(id * w) > 50",
                "SELECT id, w FROM t LEFT JOIN small ON seen(id) = w",
                "SELECT id, w FROM t LEFT JOIN small ON t.k = small.k AND seen(id * w) % 3 = 0",
                "SELECT id, w FROM small RIGHT JOIN t ON t.k = small.k AND (n > 100 * w OR seen(id + w) > 9)",
                "SELECT e, w FROM (SELECT k, explode(a) e FROM t) t LEFT JOIN small ON t.k = small.k AND seen(e + w) > 9",
                "SELECT id FROM t SEMI JOIN small ON t.k = small.k AND seen(id * w) % 3 = 0",
                "SELECT id FROM t ANTI JOIN small ON t.k = small.k AND (w > 2 AND n > 30 OR seen(id + w) % 3 = 0)",
                "SELECT explode(a) FROM t WHERE n > 90 OR EXISTS (SELECT 1 FROM small WHERE t.k = small.k AND seen(id + w) > 7)",
                "SELECT /*+ MERGE(small) */ count(*), sum(w) FROM t LEFT JOIN small ON t.k = small.k AND seen(id * w) > 7",
                "SELECT /*+ MERGE(small) */ sum(id) FROM t SEMI JOIN small ON t.k = small.k AND seen(id * w) % 3 = 0",
                "SELECT w, x FROM (SELECT k, seen(id) x FROM t) JOIN (SELECT * FROM small WHERE w < 2) USING (k)",
                "SELECT seen(id + (SELECT max(w) FROM small)) FROM t"
            })
    void aFunctionSeesJustTheRowsThatSparkGivesIt(String sql) {
        takeSeen();
        Result expected = session.withoutPlugin(() -> session.query(sql));
        List<Long> bySpark = takeSeen();
        Result result = session.compare(sql, expected, () -> session.spark().sql(sql));
        assertEquals(bySpark, takeSeen());
        assertEquals(List.of(), result.reasons());
        assertEquals(0, result.replayedBatches());
        assertTrue(result.gpuBatches() > 0 && result.hostExpressionRows() > 0, result::plan);
    }

    @Test
    void aFunctionThatIsUsedAfterAJoinIsCalledOnceForARow() {
        takeSeen();
        session.query("SELECT w, x FROM (SELECT k, seen(id) x FROM t) JOIN small USING (k)")
                .assertOnGpuBut(1287);
        assertEquals(1287, takeSeen().stream().distinct().count());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, map('a', id, 'b', n), transform(a, x -> x * k), d * seen(id) FROM t",
                "SELECT k, sum(aggregate(a, 0L, (x, y) -> x + seen(y))) FROM t GROUP BY k",
                "SELECT map('a', d)[IF(k = 0, 'a', 'b')], make_interval(k) FROM t",
                "SELECT id FROM t ORDER BY seen(id), id",
                "SELECT /*+ REPARTITION(3, x) */ seen(id) x FROM t",
                "SELECT id, seen(bigint(rank() OVER (ORDER BY id))) FROM t",
                "SELECT stack(2, seen(id), id), k FROM t",
                "SELECT k, seen(sum(id)) FROM t GROUP BY ROLLUP (k)",
                "SELECT count(*), sum(hash(id, w)) FROM t FULL JOIN small ON t.k = small.k AND seen(id * w) > 5000",
                "SELECT t.id, w FROM t FULL JOIN small ON id = w WHERE coalesce(seen(id), 1) > 0"
            })
    void anyTypeAndAnyOperatorGiveSparksRows(String sql) {
        Result result = session.compare(sql);
        assertEquals(Optional.empty(), result.error());
        assertEquals(0, result.replayedBatches());
        assertTrue(result.hostExpressionRows() > 0, result::plan);
    }

    @ParameterizedTest
    @CsvSource({"MERGE, INNER", "MERGE, LEFT", "MERGE, FULL", "MERGE, ANTI", "SHUFFLE_HASH, RIGHT"})
    void aShuffledJoinTakesKeysWithNoKernel(String hint, String kind) {
        String sql =
                "SELECT /*+ %s(u) */ count(*), sum(hash(*)) FROM (SELECT id, n FROM t) %s JOIN (SELECT k, id v FROM t) u ON seen(n) = seen(v)";
        Result result = session.compare(sql.formatted(hint, kind));

        assertEquals(
                List.of(), result.assertOnGpuBut(result.hostExpressionRows()).reasons(), result::plan);
        assertEquals(List.of(), result.nodes(BaseJoinExec.class), result::plan);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, w FROM t JOIN small ON id = seen(w)",
                "SELECT id, w FROM t LEFT JOIN small ON t.k = small.k AND n % 8 = seen(w)",
                "SELECT id FROM t WHERE id NOT IN (SELECT nvl(seen(w), 0) FROM small)",
                "SELECT /*+ BROADCAST(u) */ t.id, u.id FROM t JOIN t u ON t.id = try_cast(regexp_extract(u.s, '[0-9]+', 0) AS BIGINT)"
            })
    void aBroadcastTakesKeysThatNeedTheHost(String sql) {
        Result result = session.compare(sql);
        assertEquals(
                List.of(), result.assertOnGpuBut(result.hostExpressionRows()).nodes(BaseJoinExec.class), result::plan);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, w FROM t LEFT JOIN small ON t.k = small.k AND regexp_count(s, '1') < w WHERE id <> 1500",
                "SELECT id FROM t ANTI JOIN small ON t.k = small.k AND regexp_count(s, '1') > w WHERE id <> 1500",
                "SELECT /*+ MERGE(u) */ count(*), max(t.id - u.id) FROM t JOIN t u ON regexp_extract(t.s, '.[0-9]*', 0) = regexp_extract(u.s, '.[0-9]*', 0)",
                "SELECT regexp_count(s, '1') + count(*) FROM t WHERE id <> 1500 GROUP BY s",
                "SELECT id, regexp_count(lag(s) OVER (ORDER BY id), '1') FROM t"
            })
    void anOddRowReplaysNothingInAJoinOrAfterAnAggregateOrAWindow(String sql) {
        Result result = session.compare(sql);
        result.assertOnGpuBut(result.hostExpressionRows());
        assertTrue(result.hostExpressionRows() > 0 && result.hostExpressionRows() <= ROWS / 10, result::plan);
    }

    @Test
    void aSemiJoinWithFarMoreMatchesThanItTestsIsReplayed() {
        Result result = session.compare(
                "SELECT /*+ BROADCAST(u) */ t.id FROM t SEMI JOIN t u ON t.k = u.k AND seen(5 * (t.id + u.id) + 1) > 0");
        assertTrue(result.replayedBatches() > 0);
    }

    @Test
    void aJoinByKeysWithNoKernelKeepsSparksOrder() {
        session.set("spark.sql.shuffle.partitions", 1);
        String sql = "SELECT /*+ MERGE(u) */ id, v FROM t JOIN (SELECT id v FROM t) u ON seen(-id) = seen(-v)";

        assertEquals(
                List.of(),
                session.compareInOrder(sql, () -> session.spark().sql(sql)).reasons());
    }

    @Test
    void aFunctionRunsOnTheTasksOwnThread() {
        session.set(Setting.BATCH_ROWS.key(), 100);
        session.compare("SELECT id, s FROM t WHERE on_task(id)").assertOnGpuBut(ROWS);
    }

    @Test
    void aTypedFilterRunsInAStage() {
        session.compare(
                        "typed",
                        () -> session.spark()
                                .table("t")
                                .select("id", "k")
                                .filter((FilterFunction<Row>) row -> row.getLong(0) % 4 == 0)
                                .groupBy("k")
                                .count())
                .assertOnGpuBut(ROWS);
    }

    @Test
    void guardsHoldAndErrorsAreSparks() {
        session.compare("SELECT sum(strict(id)) FROM t WHERE k <> 3").assertOnGpuBut(2571);
        session.compare("SELECT IF(k = 3, 0, strict(id)) FROM t").assertOnGpuBut(2571);
        assertEquals(
                Optional.of("FAILED_EXECUTE_UDF"),
                session.compare("SELECT sum(strict(id)) FROM t").error());
        assertEquals(
                Optional.of("FAILED_EXECUTE_UDF"),
                session.compare("SELECT id FROM t ANTI JOIN small ON t.k = small.k AND strict(id + w) < 0")
                        .error());
        assertEquals(
                Optional.of("DIVIDE_BY_ZERO"),
                session.compare("SELECT 1 / id, strict(id) FROM t WHERE id < 9").error());
        assertEquals(
                Optional.of("FAILED_EXECUTE_UDF"),
                session.compare("SELECT 1 / (id - 5), strict(id) FROM t WHERE id < 9")
                        .error());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM t WHERE s LIKE 'a_b'",
                "SELECT s LIKE 'a_b', count(*) FROM t GROUP BY 1",
                "SELECT struct(id, s LIKE 'a_b') FROM t",
                "SELECT split_part(s, 'b', 1) = 'a7' FROM t",
                "SELECT /*+ REPARTITION(3, id) */ id, s LIKE 'a_b' FROM t",
                "SELECT id FROM t SORT BY s LIKE 'a_b', id"
            })
    void aDoubtedRowCostsOnlyThatRow(String sql) {
        session.compare(sql).assertOnGpuBut(ROWS / 100);
    }

    @Test
    void doubtedRowsAreFoundAcrossBatchesAndBehindEachOther() {
        session.set(Setting.BATCH_ROWS.key(), 64);
        Result result = session.compare(
                "SELECT e, length(s), seen(bigint(length(s))) FROM (SELECT s, explode(a) e FROM t WHERE s NOT LIKE '%7_')");
        assertEquals(Optional.empty(), result.error());
        assertEquals(0, result.replayedBatches());
    }

    @Test
    void largeValuesStayWithinASmallBudget() {
        session.set(Setting.MEMORY_LIMIT.key(), "64m");
        assertEquals(
                Optional.empty(),
                session.compare("SELECT max(length(blow_up(id))), count(DISTINCT k) FROM t")
                        .error());
    }

    @Test
    void aLimitOrANondeterministicFunctionLeavesTheExpressionToSpark() {
        takeSeen();
        Result limited = session.query("SELECT id FROM t WHERE k = 1 AND seen(id) > 0 LIMIT 2");
        assertEquals(2, takeSeen().size());
        assertEquals(List.of("the UDF seen is not supported; Spark may need only the first rows"), limited.reasons());
        assertEquals(
                List.of("rand is not supported"),
                session.compare("SELECT id + 1, rand(1) FROM t").reasons());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT /*+ REPARTITION(3, m) */ id, m FROM (SELECT id, map('a', k) m FROM t)",
                "SELECT map('a', k) m, count(*) FROM t GROUP BY m"
            })
    void aShuffleByAMapGivesSparksRows(String sql) {
        assumeTrue(Session.IS_SPARK_4 || !sql.contains("GROUP BY"));
        assertEquals(Optional.empty(), session.compare(sql).error());
    }

    @ParameterizedTest
    @ValueSource(strings = {"c", "k, c", "array(c)", "struct(k, c)"})
    void aShuffleByACollatedKeyPutsEachRowWhereSparkDoes(String keys) {
        assumeTrue(Session.IS_SPARK_4);
        String words = "SELECT id, k, elt(1 + k % 4, 'pear', 'PEAR', 'Pear', 'fig') COLLATE UTF8_LCASE c FROM t";
        session.set("spark.sql.adaptive.enabled", false).set("spark.sql.shuffle.partitions", 7);
        session.compare("SELECT count(*) FROM (%s) GROUP BY %s".formatted(words, keys));
        Result result =
                session.compare("SELECT id, spark_partition_id() FROM (%s DISTRIBUTE BY %s)".formatted(words, keys));
        assertEquals(1, result.nodes(WebGpuExchangeExec.class).size(), result::plan);
    }

    @Test
    void anErrorInGeneratingCodeIsSparksOwn() {
        assertThrows(
                AnalysisException.class,
                () -> session.spark()
                        .sql("SELECT id + 1 FROM t WHERE s LIKE 'a%' ESCAPE '%'")
                        .collect());
    }

    @Test
    void theCountersGrowWithTheMetrics() {
        long before = CpuCounters.HOST_EXPRESSION_ROWS.getCount();
        session.query("SELECT seen(id) FROM t").assertOnGpuBut(ROWS);
        assertEquals(before + ROWS, CpuCounters.HOST_EXPRESSION_ROWS.getCount());
    }
}
