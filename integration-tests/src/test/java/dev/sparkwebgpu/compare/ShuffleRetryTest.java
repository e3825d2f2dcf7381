package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Map outputs and tasks are lost at seeded points, and a write still has exactly Spark's rows. */
class ShuffleRetryTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 7);
    private static final int TRIALS = Integer.getInteger("sparkwebgpu.trials", 1);
    private static final int ROWS = 24_000;
    private static final String CHECKSUMS = "spark.sql.shuffle.orderIndependentChecksum.enableFullRetryOnMismatch";
    private static final List<String> QUERIES = List.of(
            "SELECT /*+ REPARTITION(6, k) */ id, s, array(d, NULL) FROM t",
            "SELECT /*+ REPARTITION(6) */ id, s, d FROM t",
            "SELECT /*+ REPARTITION(6) */ k id, max(d) FROM t GROUP BY k",
            "SELECT /*+ REPARTITION_BY_RANGE(6, s) */ id, s FROM t",
            "SELECT /*+ REBALANCE */ id, d FROM t",
            "SELECT * FROM (SELECT /*+ REPARTITION(1) */ id, s FROM t) DISTRIBUTE BY s",
            "SELECT a.k id, b.s, count(*) FROM t a JOIN t b ON a.id = b.k GROUP BY 1, 2",
            "SELECT * FROM (SELECT id, s, row_number() OVER (PARTITION BY k ORDER BY id) r FROM t) WHERE r = 1");

    // Tasks run in this JVM. Each counts down the calls that remain before its fault.
    private static final AtomicInteger BEFORE_LOSS = new AtomicInteger();
    private static final AtomicInteger BEFORE_FAILURE = new AtomicInteger();
    private static final AtomicLong LOST_ATTEMPT = new AtomicLong(-1);
    private static Closeable retrying;

    @TempDir
    Path folder;

    private final Session session = new Session();
    private final Random random = new Random(SEED);

    @BeforeAll
    static void allowRetries() {
        retrying = Session.restartWith(Map.of("spark.master", "local[2,4]"));
    }

    @AfterAll
    static void stopSpark() throws IOException {
        retrying.close();
    }

    @BeforeEach
    void makeTable() {
        session.spark().udf().register("faulty", (UDF1<Long, Long>) ShuffleRetryTest::faulty, DataTypes.LongType);
        session.set("spark.sql.shuffle.partitions", 6)
                .set("spark.sql.adaptive.coalescePartitions.enabled", false)
                .set("spark.sql.autoBroadcastJoinThreshold", -1)
                .set(Setting.BATCH_ROWS.key(), 2000)
                .run(
                        "CREATE TABLE stored USING parquet AS SELECT id, id % 9000 k, string(id % 777) s, double(IF(id % 2 = 0, '0', '-0')) d FROM range(0, "
                                + ROWS + ", 1, 4)",
                        "CREATE TEMP VIEW t AS SELECT * FROM stored");
    }

    @AfterEach
    void close() {
        session.close();
    }

    private static Long faulty(Long id) {
        long attempt = TaskContext.get().taskAttemptId();
        if (BEFORE_FAILURE.decrementAndGet() == 0) {
            LOST_ATTEMPT.set(attempt);
        }
        // The attempt must fail in the replay too, or it would go on.
        if (LOST_ATTEMPT.get() == attempt) {
            throw new IllegalStateException("A task is lost");
        }
        if (BEFORE_LOSS.decrementAndGet() == 0) {
            Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles()).stream()
                    .filter(file -> file.getName().matches("shuffle_.*\\.(data|index)"))
                    .forEach(File::delete);
        }
        return id;
    }

    private Dataset<Row> withFaults(String sql) {
        Dataset<Row> rows = session.spark().sql(sql);
        return rows.withColumn("id", functions.expr("faulty(id)"));
    }

    /** Returns the rows that were written, or the error. */
    private Result written(Dataset<Row> rows) {
        return session.query(() -> {
            rows.write().mode("overwrite").parquet(folder.toString());
            return session.spark().read().parquet(folder.toString());
        });
    }

    /** Failed allocations give a retried task other batches than its first attempt had, which no checksum may see. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void everyPartitioningSurvives(boolean checksums) {
        session.set(CHECKSUMS, checksums).set(Setting.MEMORY_LIMIT.key(), "4m");
        try (WatchedDriver driver = new WatchedDriver(session)) {
            for (String sql : QUERIES) {
                Result expected = session.withoutPlugin(() -> session.query(sql));
                Result plain = session.query(() -> withFaults(sql));
                plain.assertOnGpuBut(plain.hostExpressionRows());
                assertEquals(List.of(), plain.nodes(ShuffleExchangeExec.class), plain::plan);
                for (int trial = 0; trial < TRIALS; trial++) {
                    // Some readers have finished by then, and some have yet to start.
                    BEFORE_LOSS.set(expected.rows().size() / 4
                            + random.nextInt(expected.rows().size() / 4));
                    BEFORE_FAILURE.set(1 + random.nextInt(expected.rows().size()));
                    driver.inject(WatchedDriver.Fault.OUT_OF_MEMORY, () -> random.nextInt(300) == 0);
                    Result actual = written(withFaults(sql));
                    driver.inject(WatchedDriver.Fault.OUT_OF_MEMORY, () -> false);

                    assertEquals("", actual.message(), sql);
                    assertTrue(BEFORE_LOSS.get() <= 0 && BEFORE_FAILURE.get() <= 0, sql);
                    assertIterableEquals(
                            expected.rows().stream().sorted().toList(),
                            actual.rows().stream().sorted().toList(),
                            sql);
                }
            }
        }
    }

    @Test
    void mapTasksAreLost() {
        session.run("CREATE OR REPLACE TEMP VIEW t AS SELECT faulty(id) id, k, s, d FROM stored");
        for (String sql : QUERIES.subList(0, 5)) {
            String reading = sql.replace("max(d)", "max(d + id)");
            Result expected = session.withoutPlugin(() -> session.query(reading));
            BEFORE_FAILURE.set(1 + random.nextInt(ROWS));
            Result result =
                    session.compare(reading, expected, () -> session.spark().sql(reading));
            result.assertOnGpuBut(result.hostExpressionRows());
            assertTrue(BEFORE_FAILURE.get() <= 0, reading);
        }
    }

    /** Spark cannot take back the files of the readers that have finished, so it must fail the job. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "java_method('java.util.UUID', 'randomUUID')",
                "hash(java_method('java.util.UUID', 'randomUUID')) % 999"
            })
    void aRetryThatShufflesOtherRowsIsNoticed(String salt) {
        assumeTrue(SparkVersion.isAtLeast(4, 1), "Spark has these checksums from 4.1 on");
        if (session.spark().version().startsWith("4.1")) {
            session.set(CHECKSUMS, true);
        }
        String sql = "SELECT /*+ REPARTITION(8, salt) */ id, " + salt + " salt FROM range(0, 400000, 1, 2)";
        session.set(Setting.BATCH_ROWS.key(), 100_000);
        assertEquals(
                1,
                session.query(() -> withFaults(sql).where("id < 0"))
                        .nodes(WebGpuExchangeExec.class)
                        .size());

        BEFORE_LOSS.set(200_000);
        String message = written(withFaults(sql)).message();

        assertTrue(message.contains("indeterminate output"), message);
    }
}
