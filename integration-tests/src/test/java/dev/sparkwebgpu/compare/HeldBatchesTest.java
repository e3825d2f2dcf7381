package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.bridge.HeldBatch;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches that stay on the device between two programs, also when they are evicted or lost there. */
class HeldBatchesTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 7);
    private static final int TRIALS = Integer.getInteger("sparkwebgpu.trials", 1);
    private static final int ROWS = 60_000;

    private static final String SESSIONS = """
            SELECT count(*), sum(n), max(m), max(t) FROM (SELECT count(*) n, sum(d) m, max(s) t FROM (
              SELECT *, sum(starts) OVER (PARTITION BY v ORDER BY k) visit FROM (
                SELECT *, IF(k - lag(k) OVER (PARTITION BY v ORDER BY k) < 9000, 0, 1) starts FROM facts)) GROUP BY v, visit)""";
    private static final List<String> QUERIES = List.of(
            SESSIONS,
            // States that are flushed, and states that must be merged first.
            "SELECT s, count(*), max(d) FROM facts WHERE k % 7 > 0 GROUP BY s",
            "SELECT s, sum(k / 4), sum(k), first(k) FILTER (WHERE k < 0) FROM facts GROUP BY s",
            "SELECT n, count(DISTINCT v) FROM (SELECT v, count(DISTINCT s) n FROM facts GROUP BY v) GROUP BY n",
            // Groups that the next stage answers in several slices.
            "SELECT v, count(*), sum(e) FROM (SELECT v, explode(sequence(1, count(*) * 6)) e FROM facts GROUP BY v) GROUP BY v",
            "SELECT k, tags, d FROM (SELECT *, row_number() OVER (PARTITION BY v ORDER BY k DESC) r FROM facts) WHERE r = 1 ORDER BY k",
            "SELECT /*+ MERGE(a) */ a.k, b.n FROM facts a JOIN (SELECT v, max(s) n FROM facts GROUP BY v) b ON a.k = b.v");
    private static final Map<String, Result> ANSWERS = new HashMap<>();

    @TempDir
    static Path folder;

    @BeforeAll
    static void writeTable() {
        try (Session session = new Session()) {
            session.run("""
                INSERT OVERWRITE DIRECTORY '%s' USING parquet
                SELECT id k, pmod(hash(id), 9000) v, IF(id %% 50 = 0, NULL, concat('name ', pmod(hash(id, 1), 50000))) s,
                  CAST(IF(id %% 9 = 0, NULL, id / 7 - 4000) AS DECIMAL(12, 2)) d, array(id, NULL, id %% 3) tags
                FROM range(0, %d, 1, 1)""".formatted(folder.resolve("facts"), ROWS));
        }
    }

    private static Session session() {
        Session session = new Session().set("spark.sql.adaptive.enabled", false);
        session.view(folder.resolve("facts"));
        return session;
    }

    /** A partition then comes in several batches, each large enough to be held. */
    private static Session withSmallBatches() {
        return session().set(Setting.BATCH_ROWS.key(), 9000);
    }

    private static Result compare(Session session, String sql) {
        return session.compareWithKept(ANSWERS, sql);
    }

    private static boolean holdsABatch(GpuDevice device) {
        return device.bufferCache().keys().stream().anyMatch(HeldBatch.class::isInstance);
    }

    private static long bytesBetweenStages(Result result) {
        List<WebGpuStageExec> inner = result.stages().stream()
                .map(WebGpuStageExec::child)
                .filter(WebGpuStageExec.class::isInstance)
                .map(WebGpuStageExec.class::cast)
                .toList();
        assertTrue(inner.size() > 0, result::plan);
        return inner.stream()
                .mapToLong(stage -> stage.metrics().apply("readBackBytes").value())
                .sum();
    }

    @Test
    void sortsWindowsAndGroupsPassNoRowThroughTheHost() {
        try (Session session = session()) {
            Result result = compare(session, SESSIONS).assertAllOnGpu();
            assertTrue(bytesBetweenStages(result) < ROWS / 10, result::plan);
        }
    }

    @Test
    void batchesOfAnySizeGiveSparksAnswers() {
        for (Supplier<Session> sized :
                List.<Supplier<Session>>of(HeldBatchesTest::session, HeldBatchesTest::withSmallBatches)) {
            try (Session session = sized.get()) {
                QUERIES.forEach(sql -> compare(session, sql).assertOnGpu());
            }
        }
    }

    /** Neither a program nor a download can then have the batch. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void sparkComputesABatchThatCannotBeRead(boolean hasSmallBatches) {
        Random random = new Random(SEED);
        try (Session session = hasSmallBatches ? withSmallBatches() : session();
                WatchedDriver driver = new WatchedDriver(session)) {
            for (int trial = 0; trial < TRIALS; trial++) {
                for (String sql : QUERIES) {
                    for (int spared : new int[] {0, random.nextInt(200)}) {
                        AtomicInteger calls = new AtomicInteger(spared);
                        driver.inject(
                                WatchedDriver.Fault.OUT_OF_MEMORY,
                                () -> holdsABatch(driver.device()) && calls.decrementAndGet() < 0);
                        int faults = driver.faults();
                        long replays = compare(session, sql).replayedBatches();
                        assertTrue(spared > 0 || hasSmallBatches || replays > 0, sql);
                        assertTrue(driver.faults() > faults || replays == 0, sql);
                    }
                }
            }
            assertTrue(driver.faults() > 0);
        }
    }

    @Test
    void sparkComputesABatchThatIsLostWithItsDevice() {
        try (Session session = session();
                WatchedDriver driver = new WatchedDriver(session)) {
            driver.inject(WatchedDriver.Fault.LOSS, () -> holdsABatch(driver.device()));
            assertTrue(compare(session, QUERIES.get(2)).replayedBatches() > 0);
        }
    }

    @Test
    void anEvictedBatchGoesOnFromTheHost() {
        try (Session session = session()) {
            GpuDevice device = Session.device();
            AtomicBoolean ended = new AtomicBoolean();
            CompletableFuture<Void> evictor = CompletableFuture.runAsync(() -> {
                while (!ended.get()) {
                    if (holdsABatch(device)) {
                        // A reservation of a whole budget evicts all that is cached.
                        device.withBudget(1024).reserve("A test", 1024).close();
                    }
                    LockSupport.parkNanos(100_000);
                }
            });
            try {
                Session.await(
                        () -> bytesBetweenStages(compare(session, SESSIONS).assertOnGpu()) > ROWS);
            } finally {
                ended.set(true);
                evictor.join();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriteTakesItsBatchFromTheDevice(boolean isLost) {
        String rows = "SELECT k, upper(s) s, d, tags FROM facts WHERE v % 3 > 0";
        Path target = folder.resolve("written" + isLost);
        try (Session session = session();
                WatchedDriver driver = new WatchedDriver(session)) {
            driver.inject(WatchedDriver.Fault.OUT_OF_MEMORY, () -> isLost && holdsABatch(driver.device()));
            Result write =
                    session.commandsOf(() -> session.spark().sql(rows).write().parquet(target.toString())).stream()
                            .filter(command -> !command.stages().isEmpty())
                            .findFirst()
                            .orElseThrow();
            assertEquals(isLost, write.replayedBatches() > 0);
            assertEquals(isLost, write.total("gpuEncodedRows") == 0);
            assertTrue(bytesBetweenStages(write) < 1000, write::plan);
            session.view(target);
            assertEquals(
                    session.withoutPlugin(() -> session.query(rows)).rows(),
                    session.withoutPlugin(() -> session.query("SELECT * FROM " + target.getFileName()))
                            .rows());
        }
    }
}
