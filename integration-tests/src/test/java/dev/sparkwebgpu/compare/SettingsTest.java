package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad settings, and a device that cannot be had. */
class SettingsTest {
    private static final String QUERY = "SELECT id + 1 FROM range(10)";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "enabled | yes | spark.webgpu.enabled is 'yes', but must be true or false",
                "placement | gpu | spark.webgpu.placement is 'gpu', but must be auto or always or explain.",
                "placement | alwys | The nearest is always.",
                "adapter | \"\" | spark.webgpu.adapter is '', but must be auto",
                "memory.limit | lots | spark.webgpu.memory.limit is 'lots', but must be a size",
                "memory.limit | 1k | must be a size of at least 64k",
                "batch.rows | 0 | spark.webgpu.batch.rows is '0', but must be a whole number above 0",
                "limits.maxBufferSize | -1 | spark.webgpu.limits.maxBufferSize is '-1'",
                "placment | always | There is no setting spark.webgpu.placment. The nearest is spark.webgpu.placement."
            })
    void aBadSettingIsNamedAndCanBeRepaired(String setting, String value, String message) {
        try (Session session = new Session().set(Setting.PREFIX + setting, value)) {
            String given = session.query(QUERY).message();
            assertTrue(given.contains(message), given);

            session.spark().sql("RESET " + Setting.PREFIX + setting);
            session.compare(QUERY).assertAllOnGpu();
        }
    }

    @Test
    void withNoDeviceSparkRunsTheQueryAndTheCauseIsShown() {
        try (Session session = new Session().set(Setting.ADAPTER.key(), "no such card")) {
            Result result = session.compare(QUERY);
            assertEquals(List.of(), result.stages());
            assertTrue(
                    result.reasons().get(0).startsWith("no adapter matches spark.webgpu.adapter=no such card"),
                    result::plan);

            String message =
                    session.set(Setting.STRICT.key(), true).query(QUERY).message();
            assertTrue(message.contains("no adapter matches"), message);
        }
    }

    /** In a cluster the driver plans stages without knowing the executors' devices. */
    @ParameterizedTest
    @ValueSource(strings = {"id + 1", "array(id + 1)"})
    void anExecutorWithNoDeviceReplaysItsPartitions(String column) {
        try (Session session = new Session()) {
            String sql = "SELECT " + column + " FROM range(0, 9000, 1, 2) WHERE id % 3 = 0";
            List<String> expected = session.compare(sql).assertAllOnGpu().rows();
            Dataset<Row> planned = session.spark().sql(sql);
            planned.queryExecution().executedPlan();

            Result result = session.set(Setting.ADAPTER.key(), "no such card").query(() -> planned);
            assertEquals(expected, result.rows());
            assertEquals(
                    List.of(0L, 2L, 2L),
                    List.of(result.gpuBatches(), result.replayedBatches(), result.total("replaysForDevice")));
        }
    }
}
