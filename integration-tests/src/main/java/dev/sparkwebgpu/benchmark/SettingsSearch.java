package dev.sparkwebgpu.benchmark;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.TypeConversionException;

/**
 * A search for the fastest settings. It varies one setting at a time and keeps its best value, so the trials add up
 * instead of multiplying.
 */
record SettingsSearch(List<Trial> trials, Trial best) {
    /** A setting and the values to try. The search starts from the first. */
    record Choice(String key, List<String> values) {
        static Choice parse(String text) {
            if (!text.matches("[\\w.-]+=[\\w.-]+(,[\\w.-]+)*")) {
                throw new TypeConversionException("'" + text + "' does not have the form KEY=VALUE,VALUE,...");
            }
            String[] keyAndValues = text.split("=", 2);
            return new Choice(keyAndValues[0], List.of(keyAndValues[1].split(",", -1)));
        }
    }

    /** @param seconds empty if a query failed */
    record Trial(Map<String, String> settings, OptionalDouble seconds) {
        boolean beats(Trial other) {
            return seconds.orElse(Double.POSITIVE_INFINITY) < other.seconds.orElse(Double.POSITIVE_INFINITY);
        }

        String outcome() {
            return seconds.isPresent() ? String.format(Locale.ROOT, "%.2f", seconds.getAsDouble()) : "failed";
        }
    }

    static Map<String, String> start(List<Choice> choices) {
        Map<String, String> settings = new LinkedHashMap<>();
        choices.forEach(choice -> settings.put(choice.key, choice.values.get(0)));
        return settings;
    }

    static SettingsSearch over(List<Choice> choices, Function<Map<String, String>, Trial> measure) {
        Trial best = measure.apply(start(choices));
        List<Trial> trials = new ArrayList<>(List.of(best));
        for (Choice choice : choices) {
            for (String value : choice.values.subList(1, choice.values.size())) {
                Map<String, String> settings = new LinkedHashMap<>(best.settings);
                settings.put(choice.key, value);
                Trial trial = measure.apply(settings);
                trials.add(trial);
                if (trial.beats(best)) {
                    // The JVM is still getting faster, which alone would favour whatever is tried later.
                    Trial again = measure.apply(best.settings);
                    trials.add(again);
                    best = trial.beats(again) ? trial : again;
                }
            }
        }
        return new SettingsSearch(trials, best);
    }

    /** The best settings in the form of spark-submit's {@code --properties-file}, with all trials as comments. */
    String properties() {
        List<List<String>> rows = new ArrayList<>(List.of(row("Seconds", best.settings.keySet())));
        trials.forEach(trial -> rows.add(row(trial.outcome(), trial.settings.values())));
        StringBuilder text = new StringBuilder();
        MarkdownTable.of(rows)
                .lines()
                .forEach(line -> text.append("# ").append(line).append('\n'));
        best.settings.forEach(
                (key, value) -> text.append(key).append('=').append(value).append('\n'));
        return text.toString();
    }

    private static List<String> row(String first, Collection<String> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).toList();
    }
}
