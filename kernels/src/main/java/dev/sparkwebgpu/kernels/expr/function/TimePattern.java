package dev.sparkwebgpu.kernels.expr.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalField;
import java.time.temporal.ValueRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** Cuts one of Spark's patterns for dates and times into its parts. */
final class TimePattern {
    /**
     * A run of one letter, a bracket, or literal text.
     *
     * @param symbol the letter, the bracket, or {@link #LITERAL}
     */
    record Part(char symbol, String text) {
        int count() {
            return text.length();
        }

        /** What this run of letters writes for each value of a field, in order. Spark's names are American. */
        List<String> names(TemporalField field) {
            DateTimeFormatter formatter = DateTimeFormatter.ofPattern(text, Locale.US);
            ValueRange range = field.range();
            return LongStream.rangeClosed(range.getMinimum(), range.getMaximum())
                    .mapToObj(value -> formatter.format(ANY_TIME.with(field, value)))
                    .toList();
        }
    }

    static final char LITERAL = '\'';

    // This keeps every width and every index of a step within a byte.
    private static final int MOST_BYTES = 200;
    private static final LocalDateTime ANY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);
    // Java reserves the braces and #. A zero byte pads the names in a table of steps.
    private static final Pattern PART = Pattern.compile(
            "(?<letter>[A-Za-z])\\k<letter>*+|(?<bracket>[\\[\\]])|'(?<quoted>(?:[^'\\x00]|'')*+)'|[^A-Za-z\\[\\]'{}#\\x00]++");
    // The letters that have steps, with the longest run that Spark allows of each.
    private static final Map<String, Integer> LONGEST_RUNS = Map.ofEntries(
            entry("a", 1),
            entry("dHhKkmsV", 2),
            entry("D", 3),
            entry("GMLEQqzO", 4),
            entry("XxZ", 5),
            entry("y", 6),
            entry("S", 9));
    private static final List<String> ILLEGAL_RUNS = List.of("V", "OO", "OOO");

    private TimePattern() {}

    /** Gives nothing for a pattern that Spark rejects, and for some rare ones that it accepts. */
    static Optional<List<Part>> parts(String pattern) {
        if (pattern.getBytes(UTF_8).length > MOST_BYTES) {
            return Optional.empty();
        }
        List<Part> parts = new ArrayList<>();
        int depth = 0;
        Matcher matcher = PART.matcher(pattern);
        for (int at = 0; at < pattern.length(); at = matcher.end()) {
            if (!matcher.region(at, pattern.length()).lookingAt()) {
                return Optional.empty();
            }
            Part part = part(matcher);
            depth += part.symbol == '[' ? 1 : part.symbol == ']' ? -1 : 0;
            if (depth < 0 || (Character.isLetter(part.symbol) && !isAllowed(part))) {
                return Optional.empty();
            }
            parts.add(part);
        }
        return depth == 0 ? Optional.of(parts) : Optional.empty();
    }

    private static Part part(Matcher match) {
        String quoted = match.group("quoted");
        if (quoted != null) {
            return new Part(LITERAL, quoted.isEmpty() ? "'" : quoted.replace("''", "'"));
        }
        boolean isText = match.group("letter") == null && match.group("bracket") == null;
        return new Part(isText ? LITERAL : match.group().charAt(0), match.group());
    }

    private static boolean isAllowed(Part run) {
        return !ILLEGAL_RUNS.contains(run.text)
                && LONGEST_RUNS.entrySet().stream()
                        .anyMatch(letters ->
                                letters.getKey().indexOf(run.symbol) >= 0 && run.count() <= letters.getValue());
    }
}
