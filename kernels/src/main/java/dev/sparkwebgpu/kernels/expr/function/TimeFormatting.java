package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.function.TimePattern.Part;
import dev.sparkwebgpu.kernels.expr.function.TimeStep.Field;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes a timestamp by a pattern, on the heap. The operands are a table of {@link TimeStep}s, the wall clock's
 * reading, and the instant.
 *
 * @param room the most bytes that the pattern can give
 */
public record TimeFormatting(int room) implements StrictOperation {
    private static final int LONGEST_YEAR = "-290308".length();
    private static final int LONGEST_OFFSET = "+01:23:45".length();

    /** The function from an instant to its text, if a kernel can follow the pattern. */
    public static Optional<UnaryOperator<Expr>> by(String pattern, ZoneId zone) {
        return TimePattern.parts(pattern).flatMap(parts -> steps(parts, zone)).map(steps -> {
            int room = Math.max(
                    1, steps.stream().mapToInt(TimeFormatting::mostBytes).sum());
            Expr table = TimeStep.table(
                    steps.stream()
                            .map(step -> new TimeStep.Placed(step, 0, 0, 0))
                            .toList(),
                    room);
            return instant -> Expr.of(
                    new TimeFormatting(room), Primitive.STRING, table, new WallClock(zone).reading(instant), instant);
        });
    }

    private static Optional<List<TimeStep>> steps(List<Part> parts, ZoneId zone) {
        boolean hasEra = parts.stream().anyMatch(part -> part.symbol() == 'G');
        List<TimeStep> steps = new ArrayList<>();
        for (Part part : parts) {
            // A timestamp has every field, so every optional section is written.
            if (part.symbol() != '[' && part.symbol() != ']') {
                TimeStep step = step(part, hasEra, zone);
                if (step == null) {
                    return Optional.empty();
                }
                steps.add(step);
            }
        }
        return Optional.of(steps);
    }

    private static @Nullable TimeStep step(Part part, boolean hasEra, ZoneId zone) {
        int count = part.count();
        return switch (part.symbol()) {
            case TimePattern.LITERAL -> TimeStep.literal(part.text());
            case 'G' -> name(part, Field.ERA, ChronoField.ERA);
            case 'y' ->
                TimeStep.number(hasEra ? Field.YEAR_OF_ERA : Field.YEAR, count, count == 2 ? 2 : TimeStep.ANY_WIDTH);
            case 'Q', 'q' ->
                count > 2 ? name(part, Field.QUARTER, IsoFields.QUARTER_OF_YEAR) : number(part, Field.QUARTER);
            case 'M', 'L' -> count > 2 ? name(part, Field.MONTH, ChronoField.MONTH_OF_YEAR) : number(part, Field.MONTH);
            case 'd' -> number(part, Field.DAY);
            case 'D' -> TimeStep.number(Field.DAY_OF_YEAR, count, 3);
            case 'E' -> name(part, Field.WEEKDAY, ChronoField.DAY_OF_WEEK);
            case 'a' -> name(part, Field.HALF_DAY, ChronoField.AMPM_OF_DAY);
            case 'H' -> number(part, Field.HOUR);
            case 'k' -> number(part, Field.HOUR_FROM_ONE);
            case 'K' -> number(part, Field.HOUR_OF_HALF_DAY);
            case 'h' -> number(part, Field.HOUR_OF_HALF_DAY_FROM_ONE);
            case 'm' -> number(part, Field.MINUTE);
            case 's' -> number(part, Field.SECOND);
            case 'S' -> TimeStep.fraction(count, count);
            case 'X', 'x' -> TimeStep.offset(part);
            case 'Z' -> count == 4 ? zoneName(part, zone) : TimeStep.offset(part);
            case 'V' -> TimeStep.literal(zone.getId());
            case 'z', 'O' -> zoneName(part, zone);
            default -> null;
        };
    }

    private static TimeStep number(Part part, Field field) {
        return TimeStep.number(field, part.count(), 2);
    }

    private static TimeStep name(Part part, Field field, TemporalField inJava) {
        return TimeStep.name(field, (int) inJava.range().getMinimum(), part.names(inJava));
    }

    /** Only a zone whose offset never changes has one name at all times. */
    private static @Nullable TimeStep zoneName(Part part, ZoneId zone) {
        return zone.getRules().isFixedOffset()
                ? TimeStep.literal(
                        DateTimeFormatter.ofPattern(part.text(), Locale.US).format(Instant.EPOCH.atZone(zone)))
                : null;
    }

    private static int mostBytes(TimeStep step) {
        return switch (step.kind()) {
            case NAME -> step.operand();
            case OFFSET -> LONGEST_OFFSET;
            default -> step.most() == TimeStep.ANY_WIDTH ? LONGEST_YEAR : step.most();
        };
    }

    @Override
    public int heapBytes(List<Expr> arguments) {
        return room;
    }

    @Override
    public int codeSize() {
        return 50;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        return Outcome.of(emitter.let(
                "time_text($0, time_fields($1, $1 - $2))", operands.get(0).code(), operands.get(1), operands.get(2)));
    }
}
