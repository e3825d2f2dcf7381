package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.WebGpuPlugin;
import dev.sparkwebgpu.runtime.cache.ArrowCacheSerializer;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.Setting;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatchSerializer;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.aggregator.ArgumentsAccessor;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The cache gives what was cached, and what a stage has read of it stays on the device. */
class CacheTest {
    private static final String NUMBERS = "SELECT id, id % 10 k, 'v' || id % 100 s, CAST(id / 8 AS DECIMAL(12, 2)) d"
            + " FROM range(0, 120000, 1, 2)";
    private static final String QUERY = "SELECT k, sum(d), max(s) FROM t WHERE id % 3 = 0 GROUP BY k";

    private final Session session = new Session();

    @AfterEach
    void close() {
        session.spark().catalog().clearCache();
        session.close();
    }

    private static long uploadedFromCache(Result result) {
        return result.assertOnGpu().stages().stream()
                .filter(stage -> stage.child().nodeName().matches("TableCacheQueryStage|.*In-?[mM]emory.*"))
                .map(stage -> stage.longMetric("uploadedBytes").value())
                .reduce(Long::sum)
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({
        "MEMORY_ONLY, array(struct(dec1), NULL)",
        "DISK_ONLY, 'map(1, str0)'",
        "MEMORY_AND_DISK_SER, make_ym_interval(byte0)"
    })
    void everyTypeAtAnyStorageLevel(ArgumentsAccessor arguments) {
        String extra = arguments.toList().stream().skip(1).map(String::valueOf).collect(Collectors.joining(", "));
        session.set("spark.sql.inMemoryColumnarStorage.batchSize", 701);
        Dataset<Row> local = session.spark().createDataFrame(new EdgeValues(9, false).rows(3000), EdgeValues.SCHEMA);
        session.spark()
                .createDataFrame(local.javaRDD(), EdgeValues.SCHEMA)
                .selectExpr("*", extra + " AS extra")
                .createOrReplaceTempView("t");
        List<String> queries = List.of(
                "SELECT * FROM t",
                "SELECT *, int0 & 1 FROM t WHERE bool0",
                "SELECT count(*), min(dec1), max(str0) FROM t");
        List<List<String>> expected = queries.stream()
                .map(query -> session.withoutPlugin(() -> session.query(query)).rows())
                .toList();
        session.spark().table("t").persist(StorageLevel.fromString(arguments.getString(0)));
        for (int index = 0; index < queries.size(); index++) {
            Result result = session.compare(queries.get(index));
            assertEquals(expected.get(index), (index == 0 ? result : result.assertOnGpu()).rows());
            assertInstanceOf(
                    ArrowCacheSerializer.class,
                    result.nodes(InMemoryTableScanExec.class)
                            .get(0)
                            .relation()
                            .cacheBuilder()
                            .serializer());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRepeatedQuerySendsNothingAndUnpersistFreesTheDevice(boolean adaptive) {
        session.set("spark.sql.adaptive.enabled", adaptive).run("CACHE TABLE t AS " + NUMBERS);
        assertTrue(uploadedFromCache(session.compare(QUERY)) > 120_000 * 24);
        assertEquals(0, uploadedFromCache(session.compare(QUERY)));
        assertEquals(0, uploadedFromCache(session.compare("SELECT min(d), count(s) FROM t")));
        assertTrue(Session.device().bufferCache().bytes() > 0);
        session.run("UNCACHE TABLE t");
        Session.assertNothingIsHeld();
    }

    @Test
    void theLeastRecentlyUsedLeaveFirst() {
        session.set(Setting.MEMORY_LIMIT.key(), "32m");
        List<String> tables =
                IntStream.range(0, 8).mapToObj(table -> "t" + table).toList();
        Function<String, Long> sent = table -> uploadedFromCache(session.query("SELECT max(id) FROM " + table));
        for (String table : tables) {
            session.run(
                    "CACHE TABLE %s AS SELECT id FROM range(%d, 400000, 1, 1)".formatted(table, tables.indexOf(table)));
            assertTrue(sent.apply(table) > 0);
            assertEquals(0, sent.apply("t0"));
        }
        assertTrue(sent.apply("t1") > 0);
        assertTrue(Devices.reservedBytes() <= 24 << 20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT explode(array(k + 1)) FROM t WHERE id % 3000 = 0", QUERY})
    void aFilterSurvivesTheNewPlanThatFollowsFillingTheCache(String query) {
        session.run("CREATE TEMP VIEW t AS " + NUMBERS);
        List<String> expected = session.withoutPlugin(() -> session.query(query + " ORDER BY 1"))
                .rows();
        session.run("CACHE LAZY TABLE t");
        assertEquals(
                expected, session.query(query + " ORDER BY 1").assertOnGpu().rows());
    }

    @Test
    void sparkStillPrunesBatches() {
        session.run("CACHE TABLE t AS " + NUMBERS);
        Result result = session.compare("SELECT id + 1 FROM t WHERE id BETWEEN 20001 AND 20005")
                .assertAllOnGpu();
        assertEquals(
                10_000,
                result.nodes(InMemoryTableScanExec.class)
                        .get(0)
                        .longMetric("numOutputRows")
                        .value());
    }

    @ParameterizedTest
    @CsvSource({"batch.rows, 25000", "batch.rows, 3000", "memory.limit, 512k"})
    void replaysAndSmallBatches(String setting, String value) {
        session.set(Setting.PREFIX + setting, value)
                .run("CACHE TABLE t AS SELECT id, IF(id = 31000, 'b', 'a') s FROM range(0, 70000, 1, 1)");
        assertEquals(
                1,
                session.compare("SELECT id, " + Detours.replayedIf("s = 'b'", "s") + " FROM t WHERE id % 50 = 0")
                        .replayedBatches());
    }

    @Test
    void anErrorWhileCachingIsNotLost() {
        session.run("CACHE LAZY TABLE t AS SELECT 1 div (id - 500) x FROM range(0, 1000, 1, 1)");
        assertEquals(
                Optional.of("DIVIDE_BY_ZERO"),
                session.query("SELECT count(*) FROM t").error());
    }

    @Test
    void aUsersOwnSerializerIsLeftAlone() {
        SparkContext context = session.spark().sparkContext();
        String key = "spark.sql.cache.serializer";
        String ours = context.conf().get(key);
        try {
            context.conf().set(key, DefaultCachedBatchSerializer.class.getName());
            new WebGpuPlugin().driverPlugin().init(context, null);
            assertEquals(
                    DefaultCachedBatchSerializer.class.getName(), context.conf().get(key));
        } finally {
            context.conf().set(key, ours);
        }
    }
}
