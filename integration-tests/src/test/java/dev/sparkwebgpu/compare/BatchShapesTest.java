package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.env.Settings;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Sizes and widths at which dispatch and batching change, under each set of limits. */
class BatchShapesTest {
    private static final String MIXED = """
            SELECT id, id % 3 = 0 flag, IF(id % 5 = 0, NULL, CAST(id AS TINYINT)) small, IF(id % 7 = 0, NULL, repeat('x', id % 9) || id) text,
              CAST(id AS DECIMAL(24, 3)) wide, IF(id % 4 = 0, NULL, sequence(0, id % 4)) list""";

    private static Session withMixedRows(DeviceProfile profile, int rows) {
        return new Session(profile)
                .set("spark.sql.ansi.enabled", false)
                .run("CREATE TABLE t USING parquet AS " + MIXED + " FROM range(0, " + rows + ", 1, 1)");
    }

    @ParameterizedTest
    @EnumSource
    void rowCountsAroundAWorkgroup(DeviceProfile profile) {
        try (Session session = withMixedRows(profile, 2100)) {
            for (int rows : List.of(0, 1, 31, 32, 33, 127, 128, 129, 255, 256, 257, 2047, 2048, 2049)) {
                session.run("CREATE OR REPLACE TEMP VIEW few AS SELECT * FROM t LIMIT " + rows);
                Result all =
                        session.compare("SELECT NOT flag, small + 1Y, text || '!', wide * 2 FROM few WHERE id >= 0");
                assertEquals(rows, all.rows().size());
                assertEquals(Math.min(rows, 1), all.gpuBatches());
                assertEquals(0, all.replayedBatches());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void filtersThatKeepNoneSomeOrAll(DeviceProfile profile) {
        try (Session session = withMixedRows(profile, 40_000)) {
            for (int kept : List.of(0, 1, 500, 1000)) {
                session.compare("SELECT * FROM t WHERE pmod(hash(id), 1000) < " + kept)
                        .assertAllOnGpu();
            }
        }
    }

    @Test
    void theFirstBatchIsSmallOnlyUnderALimit() {
        try (Session session = withMixedRows(DeviceProfile.ADAPTERS_OWN, 100_000)) {
            String query = "SELECT id + 1 FROM t WHERE id % 3 = 0";

            assertEquals(1, session.compare(query).assertAllOnGpu().gpuBatches());
            Result limited = session.compare(query + " LIMIT 5");
            assertEquals(1, limited.gpuBatches());
            assertTrue(limited.stages().get(0).longMetric("numOutputRows").value() <= 32_768 / 3 + 1, limited::plan);
        }
    }

    @ParameterizedTest
    @EnumSource
    void twoHundredColumns(DeviceProfile profile) {
        List<String> makers = List.of(
                "id * %d",
                "string(id + %d)", "id / %d", "IF(id = %d, NULL, id %% 2 = 0)", "CAST(id + %d AS DECIMAL(20, 1))");
        List<String> users = List.of("c%d + 1", "c%d || 'x'", "c%d * 2", "NOT c%d", "c%d - 1");
        try (Session session = new Session(profile)) {
            session.run("CREATE TABLE t USING parquet AS SELECT "
                    + columns(at -> makers.get(at % 5).formatted(at + 1) + " c" + at) + " FROM range(0, 300, 1, 1)");
            session.compare("SELECT " + columns(at -> users.get(at % 5).formatted(at)) + " FROM t WHERE c0 % 3 > 0")
                    .assertAllOnGpu();
        }
    }

    private static String columns(IntFunction<String> column) {
        return IntStream.range(0, 200).mapToObj(column).collect(Collectors.joining(", "));
    }

    @ParameterizedTest
    @CsvSource({
        "batch.rows, 999",
        "memory.limit, 256k",
        "limits.maxStorageBufferBindingSize, 32768",
        "limits.maxComputeWorkgroupsPerDimension, 3",
        "limits.maxStorageBuffersPerShaderStage, 4"
    })
    void workIsShapedToFit(String setting, String value) {
        try (Session session = withMixedRows(DeviceProfile.ADAPTERS_OWN, 20_000).set(Setting.PREFIX + setting, value)) {
            session.compare("SELECT id * 2, text || text, list, explode(list) FROM t WHERE NOT flag")
                    .assertAllOnGpu();
        }
    }

    @Test
    void aBatchWithAFewLargeRowsIsHalved() {
        try (Session session = new Session().set(Setting.MEMORY_LIMIT.key(), "256k")) {
            session.run(
                    "CREATE TABLE t USING orc AS SELECT id, array(repeat('x', IF(id BETWEEN 300 AND 310, 20000, 1))) big FROM range(0, 600, 1, 1)");
            assertTrue(session.compare("SELECT * FROM t WHERE id % 2 = 0")
                            .assertAllOnGpu()
                            .gpuBatches()
                    > 3);
        }
    }

    @Test
    void aRowThatCannotFitGoesToSparkOrNamesTheLimit() {
        try (Session session = new Session().set(Setting.MEMORY_LIMIT.key(), "256k")) {
            session.run(
                    "CREATE TABLE t USING parquet AS SELECT id, repeat('x', IF(id = 50, 100000, 1)) big FROM range(0, 100, 1, 1)");
            Result result = session.compare("SELECT * FROM t WHERE id % 2 = 0");
            assertEquals(1, result.replayedBatches());
            assertTrue(result.gpuBatches() > 0);

            String message = session.set(Setting.STRICT.key(), true)
                    .query("SELECT * FROM t WHERE id % 2 = 0")
                    .message();
            assertTrue(
                    message.matches(
                            "(?s).*A batch needs 100\\d+, but the largest buffer for this device and budget is 65536.*"),
                    message);
        }
    }

    @Test
    void aNewLiteralCompilesNothing() {
        try (Session session = withMixedRows(DeviceProfile.ADAPTERS_OWN, 100)) {
            GpuDevice device = Devices.get(
                    Settings.of(session.spark().sessionState().conf()).deviceOptions());
            session.compare("SELECT id * 3, text || 'a' FROM t WHERE id IN (1, 2) OR text > 'b'")
                    .assertAllOnGpu();
            long compilations = device.compilations();
            session.compare("SELECT id * 77, text || 'longer' FROM t WHERE id IN (5, 6, 77) OR text > 'xx'")
                    .assertAllOnGpu();
            assertEquals(compilations, device.compilations());
        }
    }
}
