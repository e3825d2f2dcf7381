package dev.sparkwebgpu.runtime.env;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.device.Imitation;
import java.time.Duration;
import java.util.Map;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The values that settings are parsed to, and the messages for values that are refused. */
class SettingsParsingTest {
    private static Settings with(Setting setting, String value) {
        return Settings.of(Map.of(setting.key(), value));
    }

    @Test
    void unsetSettingsHaveTheirDefaults() {
        assertEquals(
                new Settings(
                        "auto",
                        Settings.Placement.AUTO,
                        false,
                        false,
                        null,
                        Integer.MAX_VALUE,
                        Duration.ofMinutes(2),
                        Map.of(),
                        Imitation.NONE),
                Settings.of(Map.of("spark.sql.shuffle.partitions", "7")));
    }

    @Test
    void choicesIgnoreCaseAndSurroundingSpaces() {
        assertEquals(
                Settings.Placement.ALWAYS, with(Setting.PLACEMENT, " Always ").placement());
        assertTrue(with(Setting.STRICT, "TRUE").strict());
    }

    @Test
    void sizesAndTimesTakeSparksUnits() {
        assertEquals(4L << 30, with(Setting.MEMORY_LIMIT, "4g").memoryLimit());
        assertEquals(64L << 10, with(Setting.MEMORY_LIMIT, "64k").memoryLimit());
        assertEquals(Duration.ofMinutes(5), with(Setting.TIMEOUT, "5min").timeout());
    }

    @Test
    void aRowCountBeyondAnIntIsCapped() {
        assertEquals(1000, with(Setting.BATCH_ROWS, "1000").batchRows());
        assertEquals(Integer.MAX_VALUE, with(Setting.BATCH_ROWS, "5000000000").batchRows());
    }

    @ParameterizedTest
    @CsvSource({
        "STRICT, 1",
        "MEMORY_LIMIT, 63k",
        "MEMORY_LIMIT, -1g",
        "BATCH_ROWS, 1e3",
        "BATCH_ROWS, 99999999999999999999",
        "TIMEOUT, 500ms",
        "TIMEOUT, soon"
    })
    void aBadValueIsReportedWithItsKey(Setting setting, String value) {
        String message = assertThrows(IllegalArgumentException.class, () -> with(setting, value))
                .getMessage();
        assertTrue(message.startsWith(setting.key() + " is '" + value + "', but must be "), message);
    }

    @Test
    void explainPlansQueriesButUsesNoDevice() {
        SQLConf conf = new SQLConf();
        assertTrue(Settings.isEnabled(conf));

        conf.setConfString(Setting.PLACEMENT.key(), "explain");
        assertTrue(Settings.isSwitchedOn(conf));
        assertFalse(Settings.isEnabled(conf));
    }

    @Test
    void switchingThePluginOffIgnoresOtherBadSettings() {
        SQLConf conf = new SQLConf();
        conf.setConfString(Setting.ENABLED.key(), "false");
        conf.setConfString(Setting.TIMEOUT.key(), "soon");
        assertFalse(Settings.isEnabled(conf));
    }
}
