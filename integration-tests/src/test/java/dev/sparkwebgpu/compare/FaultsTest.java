package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded faults in every kind of stage. Each ends in Spark's answer or a clear error, and nothing is left behind. */
class FaultsTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 7);
    private static final int TRIALS = Integer.getInteger("sparkwebgpu.trials", 1);
    private static final List<String> QUERIES = List.of(
            "SELECT k + 1, concat(s, '!') FROM facts WHERE v % 3 = 0",
            "SELECT s, count(*), sum(d), min(v) FROM facts GROUP BY s",
            "SELECT /*+ MERGE(a) */ a.k, b.s FROM facts a LEFT JOIN facts b ON a.v = b.k AND b.v > a.k",
            "SELECT /*+ BROADCAST(b) */ a.v, b.s FROM facts a JOIN (SELECT * FROM facts WHERE k < 900) b ON a.v = b.k",
            "SELECT count(a.k), count(b.k), sum(a.v) FROM facts a FULL JOIN facts b ON a.v = b.k",
            "SELECT k, s FROM facts ORDER BY s DESC, k",
            "SELECT k, rank() OVER (PARTITION BY v % 3 ORDER BY s), sum(d) OVER (PARTITION BY v % 3 ORDER BY s) FROM facts",
            "SELECT k, explode(tensor_transpose(array(k, v, 1, 2), array(2, 2), array(1, 0))) FROM facts WHERE k < 3000",
            "SELECT * FROM transpose_matrix(TABLE(SELECT k, array(k, v, 3) row FROM facts WHERE k < 2000), 'k', 'row')");
    private static final Map<String, Result> ANSWERS = new HashMap<>();

    @TempDir
    static Path folder;

    @BeforeAll
    static void writeTable() {
        try (Session session = new Session()) {
            session.run("""
                INSERT OVERWRITE DIRECTORY '%s' USING parquet
                SELECT id k, pmod(hash(id), 30000) v, concat('name ', pmod(hash(id, 1), 9000)) s, CAST(id / 7 AS DECIMAL(12, 2)) d
                FROM range(0, 20000, 1, 2)""".formatted(folder.resolve("facts")));
        }
    }

    /** The budget is small enough that tables, groups and runs spill. */
    private static Session session() {
        Session session = new Session().set(Setting.MEMORY_LIMIT.key(), "4m").set(Setting.BATCH_ROWS.key(), 4000);
        session.view(folder.resolve("facts"));
        return session;
    }

    private static Result compare(Session session, String sql) {
        return session.compareWithKept(ANSWERS, sql);
    }

    @AfterEach
    void noSpillIsLeft() {
        assertEquals(
                List.of(),
                Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles()).stream()
                        .filter(file -> file.getName().startsWith("temp_local"))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.003, 0.05, 1})
    void allocationsFail(double share) {
        Random random = new Random(SEED);
        try (Session session = session();
                WatchedDriver driver = new WatchedDriver(session)) {
            driver.inject(WatchedDriver.Fault.OUT_OF_MEMORY, () -> random.nextDouble() < share);
            long gpuBatches = 0;
            for (int trial = 0; trial < TRIALS; trial++) {
                for (String sql : QUERIES) {
                    gpuBatches += compare(session, sql).gpuBatches();
                }
            }
            assertTrue(driver.faults() > 0);
            assertEquals(share < 1, gpuBatches > 0);

            driver.inject(WatchedDriver.Fault.OUT_OF_MEMORY, () -> false);
            compare(session, QUERIES.get(2)).assertOnGpu();
        }
    }

    /** Operators answer a shortage with fewer rows, in the same list of commands. */
    @Test
    void nothingRunsAfterAFailedSubmission() {
        try (Session session = session();
                WatchedDriver driver = new WatchedDriver(session);
                Lease lease = driver.device().reserve("A test", Integer.BYTES);
                Commands commands = driver.device().commands()) {
            commands.clear(lease.buffer(0));
            driver.inject(WatchedDriver.Fault.OUT_OF_MEMORY, () -> true);
            assertThrows(DoesNotFitException.class, commands::submit);

            driver.inject(WatchedDriver.Fault.OUT_OF_MEMORY, () -> false);
            long submissions = driver.device().submissions();
            commands.clear(lease.buffer(0));
            assertThrows(DoesNotFitException.class, commands::await);
            assertEquals(submissions, driver.device().submissions());
        }
    }

    @Test
    void aCachedTableSurvivesFailedAllocationsAndThenItsDevice() {
        Random random = new Random(SEED);
        String sql = QUERIES.get(1);
        try (Session session = session();
                WatchedDriver driver = new WatchedDriver(session)) {
            compare(session, sql);
            session.spark().sql("CACHE TABLE facts");
            try {
                compare(session, sql).assertOnGpu();
                driver.inject(WatchedDriver.Fault.OUT_OF_MEMORY, () -> random.nextInt(10) == 0);
                compare(session, sql);
                driver.inject(WatchedDriver.Fault.LOSS, () -> true);
                assertTrue(compare(session, sql).replayedBatches() > 0);
            } finally {
                session.spark().sql("UNCACHE TABLE facts");
            }
        }
    }

    @Test
    void theDeviceIsLostInMidQuery() {
        Random random = new Random(SEED);
        for (int trial = 0; trial < TRIALS; trial++) {
            QUERIES.forEach(sql -> failOnce(WatchedDriver.Fault.LOSS, sql, random));
        }
    }

    @Test
    void theDeviceStopsAnsweringInMidQuery() {
        Random random = new Random(SEED);
        for (int trial = 0; trial < TRIALS; trial++) {
            failOnce(WatchedDriver.Fault.NO_ANSWER, QUERIES.get(random.nextInt(QUERIES.size())), random);
        }
    }

    private static void failOnce(WatchedDriver.Fault fault, String sql, Random random) {
        try (Session session = session().set(Setting.TIMEOUT.key(), fault == WatchedDriver.Fault.LOSS ? "2min" : "5s");
                WatchedDriver driver = new WatchedDriver(session)) {
            AtomicInteger calls = new AtomicInteger(random.nextInt(fault == WatchedDriver.Fault.LOSS ? 500 : 100));
            driver.inject(fault, () -> calls.decrementAndGet() < 0);
            while (driver.faults() == 0) {
                Result result = compare(session, sql);
                assertTrue(result.gpuBatches() > 0 || driver.faults() > 0, sql);
            }

            Result later = compare(session, QUERIES.get(0));
            assertEquals(0, later.gpuBatches());
            assertTrue(later.reasons().get(0).startsWith("the device was lost"), later::plan);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LOSS", "NO_ANSWER"})
    void aLostDeviceIsFreedAndOpenedAgainAfterAPause(WatchedDriver.Fault fault) {
        try (Session session = session().set(Setting.TIMEOUT.key(), "5s");
                WatchedDriver driver = new WatchedDriver(session)) {
            driver.inject(fault, () -> true);
            assertTrue(compare(session, QUERIES.get(0)).replayedBatches() > 0);
            driver.inject(fault, () -> false);
            assertEquals(0, compare(session, QUERIES.get(0)).gpuBatches());

            Session.await(() -> compare(session, QUERIES.get(0)).gpuBatches() > 0);
            compare(session, QUERIES.get(2)).assertOnGpu();
            assertEquals(0, driver.device().allocatedBytes() + driver.device().stagingBytes());
        }
    }

    @Test
    void aCompilerThatNeverEndsIsWaitedForOnce() {
        try (Session session = session().set(Setting.TIMEOUT.key(), "5s");
                WatchedDriver driver = new WatchedDriver(session)) {
            driver.inject(WatchedDriver.Fault.STUCK_COMPILER, () -> true);
            assertEquals(0, compare(session, QUERIES.get(0)).gpuBatches());
            int stuck = driver.faults();
            String message = session.set(Setting.STRICT.key(), true)
                    .query(QUERIES.get(0))
                    .message();
            assertTrue(message.contains("was not compiled within 5000 ms"), message);
            assertEquals(stuck, driver.faults());
        }
    }

    @Test
    void jobsAreCancelled() {
        Random random = new Random(SEED);
        try (Session session = session();
                WatchedDriver driver = new WatchedDriver(session)) {
            int cancelled = 0;
            for (String sql : QUERIES) {
                AtomicInteger calls = new AtomicInteger(random.nextInt(40));
                driver.inject(WatchedDriver.Fault.LOSS, () -> {
                    if (calls.decrementAndGet() == -1) {
                        session.spark().sparkContext().cancelAllJobs();
                    }
                    return false;
                });
                Result result = session.query(sql);
                cancelled += result.error().isPresent() ? 1 : 0;
                assertTrue(result.error().isEmpty() || result.message().contains("cancel"), result::message);
                awaitIdleness(session);
                Session.assertNothingIsHeld();
            }
            assertTrue(cancelled > 0);
            driver.inject(WatchedDriver.Fault.LOSS, () -> false);
            compare(session, QUERIES.get(2)).assertOnGpu();
        }
    }

    /** Such a job's threads are not interrupted. Each query would take minutes, and gives no row. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT /*+ BROADCAST(b) */ a.id, b.id FROM range(0, 1000000, 1, 1) a JOIN range(0, 1000000, 1, 1) b ON a.id % 2 = b.id % 2 AND a.id * b.id % 7 = 9",
                "SELECT /*+ MERGE(b) */ count(*) FROM range(0, 1000000, 1, 1) a JOIN range(0, 1000000, 1, 1) b ON a.id % 2 = b.id % 2 AND a.id * b.id % 7 = 9",
                "SELECT id * 2 FROM range(0, 1000000000000, 1, 1) WHERE hash(id) % 7 = 30"
            })
    @Tag("slow")
    void aJobGroupIsCancelledInAStageThatGivesNothing(String sql) {
        try (Session session = new Session().set("spark.sql.adaptive.enabled", false)) {
            SparkContext context = session.spark().sparkContext();
            GpuDevice device = Session.device();
            long before = device.submissions();
            CompletableFuture<Result> running = CompletableFuture.supplyAsync(
                    () -> {
                        context.setJobGroup("cancelled", "A test", false);
                        return session.query(sql);
                    },
                    work -> new Thread(work).start());
            while (device.submissions() < before + 60 && !running.isDone()) {
                LockSupport.parkNanos(1_000_000);
            }
            context.cancelJobGroup("cancelled");

            assertTrue(running.join().message().contains("cancel"), running.join()::message);
            awaitIdleness(session);
        }
    }

    private static void awaitIdleness(Session session) {
        TaskSchedulerImpl scheduler =
                (TaskSchedulerImpl) session.spark().sparkContext().taskScheduler();
        assertTimeoutPreemptively(Duration.ofSeconds(30), () -> {
            while (scheduler.isExecutorBusy("driver")) {
                Thread.sleep(10);
            }
        });
    }

    @Test
    void directMemoryRunsOut() {
        Random random = new Random(SEED);
        long limit = HostMemory.allocator().getLimit();
        try (Session session = session()) {
            int refused = 0;
            for (String sql : QUERIES) {
                compare(session, sql);
                HostMemory.allocator().setLimit(1L << (14 + random.nextInt(7)));
                Result result = session.query(sql);
                awaitIdleness(session);
                HostMemory.allocator().setLimit(limit);
                if (result.error().isPresent()) {
                    refused++;
                    assertTrue(result.message().contains("Raise spark.executor.memoryOverhead"), result::message);
                } else {
                    session.compare(
                            sql,
                            ANSWERS.get(sql),
                            () -> session.spark()
                                    .createDataFrame(
                                            result.collected(),
                                            session.spark().sql(sql).schema()));
                }
                Session.assertNothingIsHeld();
            }
            assertTrue(refused > 0);
        } finally {
            HostMemory.allocator().setLimit(limit);
        }
    }

    @Test
    void aFullDiskIsNamedAndLeftEmpty(@TempDir Path disk) throws IOException {
        Random random = new Random(SEED);
        PackedBatch batch;
        try (Gatherer rows = Gatherer.ofRows(
                        List.of(DataTypes.LongType),
                        random.longs(100)
                                .<InternalRow>mapToObj(value -> new GenericInternalRow(new Object[] {value}))
                                .iterator());
                HostBatch gathered = rows.nextOnHost(new BatchSize(100, 1 << 20))) {
            batch = PackedBatch.of(gathered);
        }
        for (int trial = 0; trial < 20; trial++) {
            BatchStore.Room room = new BatchStore.Room(new FolderSpills(disk, random.nextInt(50_000)), 0);
            List<BatchStore> stores =
                    Stream.generate(() -> new BatchStore(room)).limit(8).toList();
            String message = assertThrows(UncheckedIOException.class, () -> {
                        random.ints(80, 0, stores.size())
                                .forEach(store -> stores.get(store).add(batch));
                        stores.forEach(BatchStore::seal);
                    })
                    .getMessage();
            assertTrue(message.matches("Cannot spill to \\Q" + disk + "\\E.*No space left on device"), message);
            stores.forEach(BatchStore::close);
            assertArrayEquals(new String[0], disk.toFile().list());
        }
    }

    @Test
    void whatATaskKeepsOnTheHeapIsBookedWithSpark() {
        try (Session session = session()) {
            long peak =
                    session
                            .metricsOf(() -> session.query("SELECT * FROM facts SORT BY s")
                                    .assertAllOnGpu())
                            .stream()
                            .mapToLong(TestApi::peakHeap)
                            .max()
                            .orElseThrow();
            assertTrue(peak > 100_000, () -> peak + " bytes");
            assertEquals(0, SparkEnv.get().memoryManager().executionMemoryUsed());
        }
    }
}
