package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sparkwebgpu.benchmark.SettingsSearch.Choice;
import dev.sparkwebgpu.benchmark.SettingsSearch.Trial;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class SettingsSearchTest {
    @Test
    void keepsEachSettingsBestValueAndRecordsEveryTrial() {
        Map<String, Double> seconds = Map.of("4 1g", 10.0, "2 1g", 8.0, "2 2g", 9.0, "2 512m", 7.0);
        SettingsSearch search = SettingsSearch.over(
                List.of(Choice.parse("tasks=4,2,8"), Choice.parse("batch=1g,512m,2g")), settings -> {
                    Double time = seconds.get(String.join(" ", settings.values()));
                    return new Trial(settings, time == null ? OptionalDouble.empty() : OptionalDouble.of(time));
                });
        assertEquals("""
                # | Seconds | tasks | batch |
                # |---------|-------|-------|
                # | 10.00   | 4     | 1g    |
                # | 8.00    | 2     | 1g    |
                # | 10.00   | 4     | 1g    |
                # | failed  | 8     | 1g    |
                # | 7.00    | 2     | 512m  |
                # | 8.00    | 2     | 1g    |
                # | 9.00    | 2     | 2g    |
                tasks=2
                batch=512m
                """, search.properties());
    }

    @Test
    void aJvmThatGetsFasterMakesNoValueTheBest() {
        var seconds = new AtomicInteger(100);
        SettingsSearch search = SettingsSearch.over(
                List.of(Choice.parse("tasks=4,2,8")),
                settings -> new Trial(settings, OptionalDouble.of(seconds.decrementAndGet())));
        assertEquals(Map.of("tasks", "4"), search.best().settings());
    }

    @ParameterizedTest
    @ValueSource(strings = {"key", "key=", "=1", "key=1,", "key=1\nother=2"})
    void refusesAChoiceOfAnotherForm(String text) {
        assertThrows(TypeConversionException.class, () -> Choice.parse(text));
    }
}
