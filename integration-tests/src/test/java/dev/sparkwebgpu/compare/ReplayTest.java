package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.env.Setting;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SparkException;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays, and the ways in which a task ends early. Closing the session asserts that no memory is left held. */
class ReplayTest {
    private static final String FLAGGED = Detours.replayedIf("id = 4500", "s");

    private final Session session = new Session()
            .set(Setting.BATCH_ROWS.key(), 1000)
            .run(
                    "CREATE TABLE t USING parquet AS SELECT id, IF(id = 4500, 'b', 'a') s, string(id) n FROM range(0, 10000, 1, 1)");

    /** Under a limit, Spark's own filter evaluates this function, and the stage above reads ahead of the limit. */
    @BeforeEach
    void register() {
        session.spark()
                .udf()
                .register(
                        "failing",
                        (UDF2<Long, Integer, Boolean>) (id, at) -> 1 / (id - at) <= 1,
                        DataTypes.BooleanType);
    }

    @AfterEach
    void close() {
        session.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "array(%s)"})
    void onlyTheFlaggedBatchIsReplayed(String column) {
        Result result = session.compare("SELECT id, " + column.formatted(FLAGGED) + " FROM t WHERE id % 3 = 0");

        assertEquals(List.of(9L, 1L), List.of(result.gpuBatches(), result.replayedBatches()));
        assertEquals(3334, result.stages().get(0).longMetric("numOutputRows").value());
    }

    @Test
    void readingAheadKeepsTheOrderOfRowsAndErrors() {
        Result result = session.compare("SELECT id + 1, " + FLAGGED + ", n FROM t");
        assertEquals(List.of(9L, 1L), List.of(result.gpuBatches(), result.replayedBatches()));

        String overAnError = "SELECT explode(array(id, 1)) FROM t WHERE failing(id, 3000) LIMIT ";
        assertEquals(
                6000, session.compare(overAnError + 6000).assertOnGpu().rows().size());
        assertTrue(session.compare(overAnError + 6001).error().isPresent());
    }

    @Test
    void aReplayRunsOperatorsOneByOneWhereSparkWould() {

        session.set("spark.sql.codegen.hugeMethodLimit", 1);
        assertEquals(
                1,
                session.compare("SELECT " + FLAGGED + ", id + 1 FROM t WHERE id > 5")
                        .replayedBatches());
    }

    @Test
    void aFlagOnADroppedRowCostsNothing() {
        session.compare("SELECT " + FLAGGED + ", 1 div (id - 4500) FROM t WHERE id <> 4500")
                .assertAllOnGpu();
    }

    @Test
    void afterAFewReplaysSparkTakesTheRest() {
        Result result = session.compare("SELECT id, " + Detours.replayedIf("id >= 0", "s") + " FROM t");

        assertEquals(List.of(0L, 4L), List.of(result.gpuBatches(), result.replayedBatches()));
    }

    @Test
    void aReplayResumesAfterTheRowsThatWereGiven() {
        session.set(Setting.MEMORY_LIMIT.key(), "256k");
        String copies = IntStream.range(0, 50).mapToObj(String::valueOf).collect(Collectors.joining(", "));

        assertEquals(
                1,
                session.compare("SELECT id, " + FLAGGED + ", e FROM t LATERAL VIEW explode(array(" + copies
                                + ")) x AS e WHERE id BETWEEN 4000 AND 4999")
                        .replayedBatches());
    }

    @Test
    void anAnsiErrorIsSparksOwn() {
        Result result = session.compare("SELECT 1 div (id - 7000) FROM t");

        assertEquals(Optional.of("DIVIDE_BY_ZERO"), result.error());
        assertTrue(
                result.message().contains("SparkArithmeticException")
                        && result.message().contains("1 div (id - 7000)"),
                result.message());
        assertEquals(1, result.stages().size());
    }

    @Test
    void anErrorPastALimitIsNeverMet() {
        assertEquals(
                300,
                session.compare("SELECT 1 div (id - 300) FROM t LIMIT 300")
                        .rows()
                        .size());
        Result overSpark = session.compare("SELECT explode(array(id, 1)) FROM t WHERE failing(id, 300) LIMIT 600");
        assertEquals(600, overSpark.assertOnGpu().rows().size());
        assertTrue(session.compare("SELECT explode(array(id, 1)) FROM t WHERE failing(id, 300) LIMIT 601")
                .error()
                .isPresent());
    }

    @Test
    void aLimitStopsTheStage() {
        assertEquals(
                1,
                session.compare("SELECT id + 1, s FROM t LIMIT 5")
                        .assertAllOnGpu()
                        .gpuBatches());
    }

    @Test
    void aCancelledJobFreesItsMemory() throws Exception {
        CompletableFuture<Result> endless = CompletableFuture.supplyAsync(
                () -> {
                    session.spark().sparkContext().setJobGroup("endless", "", true);
                    return session.query("SELECT count(*) FROM range(0, 1e15, 1, 2) WHERE hash(id) % 2 = 0");
                },
                work -> new Thread(work).start());
        while (HostMemory.allocator().getAllocatedMemory() == 0 && !endless.isDone()) {
            Thread.sleep(10);
        }
        session.spark().sparkContext().cancelJobGroup("endless");

        assertEquals(
                Optional.of(Session.IS_SPARK_4 ? "SPARK_JOB_CANCELLED" : SparkException.class.getName()),
                endless.get(1, TimeUnit.MINUTES).error());
    }
}
