package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.function.TimePattern.Part;
import dev.sparkwebgpu.kernels.expr.function.TimeStep.Field;
import dev.sparkwebgpu.kernels.expr.function.TimeStep.Kind;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the table of steps that reads a time as Java's strict parser does. */
final class TimeParserSteps {
    // The kernel keeps its place at the start of each open section in a vector.
    private static final int DEEPEST_SECTION = 4;
    private static final char REPLACEMENT_CHARACTER = 0xFFFD;

    private TimeParserSteps() {}

    static Optional<Expr> table(String pattern) {
        // Spark builds its parser from pieces of the pattern, and the pieces misread two quotes in a row.
        return pattern.contains("''")
                ? Optional.empty()
                : TimePattern.parts(pattern).flatMap(TimeParserSteps::table);
    }

    private static Optional<Expr> table(List<Part> parts) {
        List<Character> hours = symbolsAmong(parts, "HkKh");
        // Java compares fields that say the same thing in two ways, and the kernel does not.
        if (hours.size() > 1
                || (!symbolsAmong(parts, "D").isEmpty()
                        && !symbolsAmong(parts, "MLd").isEmpty())) {
            return Optional.empty();
        }
        List<TimeStep.Placed> steps = new ArrayList<>();
        int depth = 0;
        for (int index = 0; index < parts.size(); index++) {
            Part part = parts.get(index);
            if (part.symbol() == ']') {
                depth--;
                continue;
            }
            depth += part.symbol() == '[' ? 1 : 0;
            TimeStep step = step(part);
            if (step == null || depth > DEEPEST_SECTION) {
                return Optional.empty();
            }
            steps.add(new TimeStep.Placed(step, reserved(parts, index), depth, sectionEnd(parts, index)));
        }
        char hour = hours.isEmpty() ? 'K' : hours.get(0);
        int firstHour = hour == 'k' || hour == 'h' ? 1 : 0;
        int hoursOnDial = hour == 'K' || hour == 'h' ? 12 : 24;
        return Optional.of(TimeStep.table(steps, firstHour | hoursOnDial << 8));
    }

    private static List<Character> symbolsAmong(List<Part> parts, String symbols) {
        return parts.stream()
                .map(Part::symbol)
                .filter(symbol -> symbols.indexOf(symbol) >= 0)
                .distinct()
                .toList();
    }

    private static @Nullable TimeStep step(Part part) {
        int count = part.count();
        return switch (part.symbol()) {
            case TimePattern.LITERAL ->
                part.text().codePoints().allMatch(TimeParserSteps::isPlain) ? TimeStep.literal(part.text()) : null;
            case '[' -> TimeStep.SECTION;
            case 'y' -> TimeStep.number(Field.YEAR, count, count == 2 ? 2 : TimeStep.ANY_WIDTH);
            case 'M', 'L' ->
                count > 2
                        ? TimeStep.name(Field.MONTH, 1, part.names(ChronoField.MONTH_OF_YEAR))
                        : number(part, Field.MONTH);
            case 'd' -> number(part, Field.DAY);
            case 'D' -> TimeStep.number(Field.DAY_OF_YEAR, count, count == 1 ? TimeStep.ANY_WIDTH : 3);
            case 'a' -> TimeStep.name(Field.HALF_DAY, 0, part.names(ChronoField.AMPM_OF_DAY));
            case 'H', 'k', 'K', 'h' -> number(part, Field.HOUR);
            case 'm' -> number(part, Field.MINUTE);
            case 's' -> number(part, Field.SECOND);
            case 'S' -> TimeStep.fraction(1, count);
            case 'X', 'x', 'Z' -> part.text().equals("ZZZZ") ? null : TimeStep.offset(part);
            default -> null;
        };
    }

    private static TimeStep number(Part part, Field field) {
        return TimeStep.number(field, part.count(), part.count() == 1 ? TimeStep.ANY_WIDTH : 2);
    }

    /**
     * Whether comparing bytes, and the case of ASCII letters, finds all that Java takes for this character. A line's
     * end is not plain, because Spark rejects it in some patterns.
     */
    private static boolean isPlain(int character) {
        boolean hasCase = Character.isLowerCase(character)
                || Character.isUpperCase(character)
                || Character.isTitleCase(character);
        return (character < 0x80 || !hasCase)
                && character != REPLACEMENT_CHARACTER
                && !Character.toString(character).matches("\\R");
    }

    /** The digits of the numbers that follow a part directly, if all of those have a fixed width. */
    private static int reserved(List<Part> parts, int index) {
        int digits = 0;
        for (Part part : parts.subList(index + 1, parts.size())) {
            TimeStep step = step(part);
            boolean isNumber = step != null && step.kind() == Kind.NUMBER;
            // Java counts a fraction as a number only if its width is fixed.
            if (step != null && (isNumber || step.kind() == Kind.FRACTION) && step.least() == step.most()) {
                digits += step.most();
            } else {
                return isNumber ? 0 : digits;
            }
        }
        return digits;
    }

    /** The number of steps up to the end of the innermost section that holds a part. A closing bracket has no step. */
    private static int sectionEnd(List<Part> parts, int index) {
        int end = index + 1;
        for (int open = 1; open > 0 && end < parts.size(); end++) {
            char symbol = parts.get(end).symbol();
            open += symbol == '[' ? 1 : symbol == ']' ? -1 : 0;
        }
        return (int) IntStream.range(0, end)
                .filter(at -> parts.get(at).symbol() != ']')
                .count();
    }
}
