package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on a device that has the weaknesses of other makers' GPUs. bin/test-other-gpus runs all comparisons that way. */
class ImitationsTest {
    private static Session imitating(String weakness) {
        return new Session()
                .set(Setting.IMITATE.key(), weakness)
                .run(
                        "CREATE TABLE t USING parquet AS SELECT id, int(id % 7) k, (id - 900) / 7 x, float(id / 3) f, string(id) s FROM range(0, 3000, 1, 2)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"no-doubles", "inexact-division"})
    void floatingPointStaysOnTheGpuWithSparksBits(String weakness) {
        try (Session session = imitating(weakness)) {
            session.compare("SELECT x * x + f, x / (f + 1), sqrt(x), f * f - f, exp(x / 100), ln(f) FROM t")
                    .assertAllOnGpu();
            session.compare("SELECT k, avg(id), max(x / 3) FROM t GROUP BY k").assertAllOnGpu();
        }
    }

    @Test
    void junkInBuffersChangesNoAnswerAndCausesNoReplay() {
        try (Session session = imitating("dirty-memory")) {
            session.compare("SELECT nullif(k, 3), count(DISTINCT s), max(x) FROM t GROUP BY 1 ORDER BY 1")
                    .assertAllOnGpu();
            session.compare(
                            "SELECT /*+ BROADCAST(r) */ t.id FROM t SEMI JOIN (SELECT s lo, string(id + 1) hi FROM t WHERE id < 20) r ON s > lo AND s <= hi")
                    .assertAllOnGpu();
        }
    }

    @Test
    void without64BitsOnlyWhatNeedsThemStaysWithSpark() {
        try (Session session = imitating("no-64-bits")) {
            session.compare("SELECT k * 3 + 1, reverse(s) FROM t WHERE s RLIKE '1.2'")
                    .assertAllOnGpu();

            Result wide = session.compare("SELECT id * 3 FROM t");
            assertEquals(List.of(), wide.stages());
            assertTrue(wide.reasons().get(0).endsWith("lacks 64-bit integers"), wide::plan);
        }
    }

    @Test
    void anIntegratedGpuGetsOnlyTheHeavierWork() {
        String light = "SELECT s, length(s), ascii(s) FROM wide";
        try (Session session = imitating("none").placeByCost(Session.HUGE)) {
            session.run(
                    "CREATE TABLE wide USING parquet AS SELECT substring(sha2(string(id), 512), 1, 100) s FROM range(0, 12000, 1, 1)");
            session.compare(light).assertAllOnGpu();

            session.set(Setting.IMITATE.key(), "integrated");
            assertEquals(List.of(), session.compare(light).stages());
            session.compare("SELECT md5(s), regexp_replace(s, '1+', '') FROM t").assertAllOnGpu();
        }
    }
}
