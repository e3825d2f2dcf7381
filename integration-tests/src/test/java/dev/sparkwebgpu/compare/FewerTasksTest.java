package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans before a shuffle, and stages after one, take fewer and larger tasks, and small sorts no shuffle, where no answer can tell. */
class FewerTasksTest {
    private static final int FILES = 12;
    private static final String GROUPS = "SELECT k, sum(int(id)), first(s), last(s) FROM t GROUP BY k";

    @TempDir
    static Path folder;

    // Each file then fills one of Spark's partitions, and all of them two waves of our tasks.
    private final Session session = new Session().set("spark.sql.files.openCostInBytes", "128m");

    @BeforeAll
    static void writeFiles() {
        try (Session writer = new Session()) {
            writer.withoutPlugin(() -> {
                writer.spark()
                        .sql("SELECT id, id % 37 k, repeat('v', id % 9) || id s FROM range(0, 6000, 1, " + FILES + ")")
                        .write()
                        .parquet(folder.resolve("t").toString());
                return writer;
            });
        }
    }

    @BeforeEach
    void readFiles() {
        session.view(folder.resolve("t"));
    }

    @AfterEach
    void closeSession() {
        session.close();
    }

    private static int mostMappers(Result result) {
        return result.nodes(ShuffleExchangeLike.class).stream()
                .mapToInt(ShuffleExchangeLike::numMappers)
                .max()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void filesAreMergedInTheirOrder(boolean adaptive) {
        session.set("spark.sql.adaptive.enabled", adaptive);
        for (String sql : List.of(
                GROUPS,
                "SELECT count(*), first(s), last(s) FROM t WHERE k > 3",
                "SELECT id, k FROM t WHERE k > 3 ORDER BY k",
                "SELECT /*+ MERGE(a) */ a.s, b.k FROM t a JOIN t b ON a.id = b.k")) {
            Result result = session.compare(sql).assertOnGpu();
            assertEquals(4, mostMappers(result), result::plan);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT hash(id) k, count(*) FROM t GROUP BY 1",
                "SELECT /*+ MERGE(a) */ a.s, b.k FROM t a JOIN t b ON hash(a.id) = hash(b.id + 1)",
                "SELECT hash(id) k FROM t ORDER BY 1"
            })
    void noTaskOfAShuffleRunsAlone(String sql) {
        session.set("spark.sql.autoBroadcastJoinThreshold", -1)
                .set("spark.sql.shuffle.partitions", 60)
                .set("spark.sql.adaptive.coalescePartitions.minPartitionSize", 1);
        Set<Integer> tasks = new HashSet<>();
        for (int parts = 9; parts <= 14; parts++) {
            session.set("spark.sql.adaptive.coalescePartitions.minPartitionNum", parts);
            Result result = session.compare(sql).assertOnGpu();
            result.nodes(AQEShuffleReadExec.class)
                    .forEach(read -> tasks.add(read.partitionSpecs().size()));
        }
        assertTrue(tasks.size() > 1 && tasks.stream().allMatch(count -> count % 2 == 0), tasks::toString);
    }

    @Test
    void aUsersOwnSizeOfPartitionsStands() {
        Result result = session.set("spark.sql.shuffle.partitions", 17)
                .set("spark.sql.adaptive.coalescePartitions.minPartitionSize", 1)
                .set("spark.sql.adaptive.advisoryPartitionSizeInBytes", 1)
                // Two of the partitions are empty, and Spark makes a task of each of the others.
                .compare("SELECT id, count(*) FROM t WHERE pmod(hash(id), 17) NOT IN (3, 4) GROUP BY id")
                .assertOnGpu();
        assertEquals(
                15,
                result.nodes(AQEShuffleReadExec.class).get(0).partitionSpecs().size(),
                result::plan);
    }

    @Test
    void mergedFilesAreReplayedToo() {
        session.set(Setting.BATCH_ROWS.key(), 700);
        Result result = session.compare(
                "SELECT k, sum(length(" + Detours.replayedIf("id % 1300 = 0", "s") + ")), count(*) FROM t GROUP BY k");
        assertTrue(result.replayedBatches() > 0);
        assertEquals(4, mostMappers(result));
        session.compareWithNoDevice(GROUPS + " ORDER BY k");
    }

    @ParameterizedTest
    @CsvSource({
        "spark.sql.files.maxPartitionBytes, 128m",
        "spark.sql.files.minPartitionNum, 2",
        "spark.sql.files.maxPartitionNum, 99"
    })
    void aUsersOwnSizeStands(String key, String value) {
        assertEquals(FILES, mostMappers(session.set(key, value).compare(GROUPS).assertOnGpu()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, sum(id), rand(1) FROM t GROUP BY k",
                "SELECT spark_partition_id(), count(*) FROM t WHERE k > 3 GROUP BY 1",
                "SELECT k, count(*) FROM t TABLESAMPLE (50 PERCENT) REPEATABLE (1) WHERE k > 3 GROUP BY k",
                "SELECT k, count(*) FROM (SELECT * FROM t WHERE k > 3 LIMIT 700) GROUP BY k",
                "SELECT /*+ REPARTITION(3) */ id + 1 FROM t",
                "SELECT k, first(id) FROM (SELECT * FROM t SORT BY s DESC) GROUP BY k",
                "SELECT k, first(s) FROM (SELECT * FROM t SORT BY k, id DESC) GROUP BY k"
            })
    void whatCanTellKeepsSparksPartitions(String sql) {
        assertEquals(FILES, mostMappers(session.compare(sql).assertOnGpu()));
    }

    /** Each of Spark's partitions has a total that fits, and so has each prefix of those. */
    @ParameterizedTest
    @CsvSource({
        "sum, 9223372036854775807L",
        "try_sum, 9223372036854775807L",
        "sum, 99999999999999999999999999999999999999BD"
    })
    void aSumThatMayOverflowKeepsSparksPartitions(String function, String most) {
        Result result = session.query("SELECT %s(CASE id %% 500 WHEN 0 THEN -%s WHEN 1 THEN %2$s ELSE 0 END) FROM t"
                .formatted(function, most));
        assertEquals(List.of("(0)"), result.rows(), result::message);
        assertEquals(FILES, mostMappers(result));
    }

    @Test
    void aResultKeepsSparksPartitions() {
        assertEquals(FILES, session.spark().sql("SELECT id + 1 FROM t").rdd().getNumPartitions());
    }

    private static boolean shufflesByRange(Result result) {
        return result.nodes().stream().anyMatch(node -> node.outputPartitioning() instanceof RangePartitioning);
    }

    @ParameterizedTest
    @CsvSource({
        "spark.sql.adaptive.enabled, true, false",
        "spark.sql.adaptive.coalescePartitions.enabled, false, true",
        "spark.sql.adaptive.coalescePartitions.minPartitionSize, 100, true"
    })
    void aFewGroupsAreSortedWithNoShuffle(String key, String value, boolean shuffles) {
        Result result = session.set(key, value)
                .compare(GROUPS + " ORDER BY k % 3, k DESC")
                .assertOnGpu();
        assertEquals(shuffles, shufflesByRange(result), result::plan);
    }

    @Test
    void aSortThatAFunctionCanTellKeepsItsShuffle() {
        assertTrue(shufflesByRange(
                session.compare("SELECT *, monotonically_increasing_id() FROM (" + GROUPS + " ORDER BY k)")));
    }
}
