package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.WebGpuBroadcastExec;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Broadcasts of packed columns against Spark's own, for each kind of reader that one can have. */
class BroadcastTest {
    private static final String ADAPTIVE = "spark.sql.adaptive.enabled";
    private static final String TABLE = "(SELECT * FROM dims WHERE n <> 7) dims";
    private static final String JOIN =
            "SELECT /*+ BROADCAST(dims) */ facts.n, dims.* FROM facts %s JOIN " + TABLE + " ON %s";

    @TempDir
    static Path folder;

    private final Session session = new Session().set(Setting.BATCH_ROWS.key(), 64);

    /** Each key has rows in several files, and some keys are null. */
    @BeforeAll
    static void writeTables() {
        try (Session writer = new Session()) {
            for (String table : List.of("facts", "dims")) {
                writer.run(
                        ("INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT int(id) n, int(nullif(id %% 23, 5)) k,"
                                        + " concat('key ', nullif(id %% 31, 3)) s, decimal(id) * 1e20BD d FROM range(0, %d, 1, 3)")
                                .formatted(folder.resolve(table), table.equals("dims") ? 400 : 90));
            }
        }
    }

    @BeforeEach
    void readTables() {
        List.of("facts", "dims").forEach(table -> session.view(folder.resolve(table)));
    }

    @AfterEach
    void close() {
        session.close();
    }

    private Result assertPacked(Result result) {
        assertEquals(
                List.of(WebGpuBroadcastExec.class),
                result.nodes(BroadcastExchangeExec.class).stream()
                        .map(Object::getClass)
                        .toList(),
                result::plan);
        return result;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "facts.k = dims.k",
                "facts.s = dims.s",
                "facts.k = dims.k AND facts.n & 1 = dims.n & 1",
                "facts.n = dims.n",
                "struct(facts.k, facts.s) = struct(dims.k, dims.s)"
            })
    void matchesComeInSparksOrder_onTheDeviceAndInAReplay(String keys) {
        for (String kind : List.of("INNER", "LEFT")) {
            assertPacked(session.set(ADAPTIVE, true)
                    .compare(JOIN.formatted(kind, keys))
                    .assertAllOnGpu());
            session.compareWithNoDevice(JOIN.formatted(kind, keys));
        }
    }

    @Test
    void aJoinOnTheCpuGetsSparksRelation() {
        Result result = assertPacked(session.compare(
                JOIN.formatted("INNER", "facts.k = dims.k AND dims.s <> " + Detours.onSpark("facts.s"))));
        assertEquals(1, result.nodes(BroadcastHashJoinExec.class).size(), result::plan);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void twoJoinsShareOneBroadcast_whichCountsRows(boolean adaptive) {
        String join = JOIN.formatted("LEFT", "facts.k = dims.k");
        Result result = assertPacked(session.set(ADAPTIVE, adaptive)
                .compare(join + " UNION ALL " + join.replace("facts.n,", "-facts.n,"))
                .assertOnGpu());
        assertEquals(1, result.nodes(ReusedExchangeExec.class).size(), result::plan);
        assertEquals(
                381,
                result.nodes(WebGpuBroadcastExec.class)
                        .get(0)
                        .longMetric("numOutputRows")
                        .value());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEmptyBroadcast(boolean adaptive) {
        for (String kind : List.of("INNER", "LEFT")) {
            session.set(ADAPTIVE, adaptive)
                    .compare(JOIN.formatted(kind, "facts.k = dims.k").replace("n <> 7", "n * 2L = 7"));
        }
    }

    @Test
    void aKeyThatFailsRaisesSparksError_alsoIfNoRowLooksForIt() {
        Result result = session.set("spark.sql.ansi.enabled", true)
                .compare(JOIN.formatted("LEFT", "facts.k = int(dims.d)") + " WHERE facts.n * 2L = 7");
        assertTrue(result.error().isPresent(), result::plan);
    }

    @Test
    void aUsersLimitOnTheSizeIsSparks() {
        assumeTrue(SparkVersion.isAtLeast(4, 1));
        Result result = session.set("spark.sql.maxBroadcastTableSize", "512k")
                .compare(JOIN.formatted("INNER", "facts.k = dims.k"));
        assertTrue(result.error().isPresent(), result::plan);
    }
}
