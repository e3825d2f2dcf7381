package dev.sparkwebgpu.kernels.expr.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * One step of writing or reading a time by a pattern. A pattern reaches a kernel as a table of these, so a new one
 * compiles nothing. library/time_format.wgsl says what the numbers of each kind mean.
 */
record TimeStep(Kind kind, Field field, int least, int most, int operand, List<String> names) {
    /** In the order of their constants in WGSL. */
    enum Kind {
        NAME,
        NUMBER,
        FRACTION,
        OFFSET,
        SECTION
    }

    /** In the order of their constants in WGSL. Those up to {@link #OFFSET} can be read. */
    enum Field {
        NONE,
        YEAR,
        MONTH,
        DAY,
        DAY_OF_YEAR,
        HOUR,
        HALF_DAY,
        MINUTE,
        SECOND,
        NANOSECOND,
        OFFSET,
        ERA,
        YEAR_OF_ERA,
        QUARTER,
        WEEKDAY,
        HOUR_FROM_ONE,
        HOUR_OF_HALF_DAY,
        HOUR_OF_HALF_DAY_FROM_ONE
    }

    /**
     * A step in its place in a pattern. Only reading uses the numbers.
     *
     * @param reserved the digits that a number leaves for the numbers of fixed width that follow it directly
     * @param depth how many optional sections it is in
     * @param sectionEnd the index of the step after the innermost of those
     */
    record Placed(TimeStep step, int reserved, int depth, int sectionEnd) {}

    static final TimeStep SECTION = new TimeStep(Kind.SECTION, Field.NONE, 0, 0, 0, List.of());
    /** Java's limit on the digits of a number. */
    static final int ANY_WIDTH = 19;

    private static final int HEADER_BYTES = 2 * Integer.BYTES;
    private static final int STEP_BYTES = 3 * Integer.BYTES;

    static TimeStep literal(String text) {
        return name(Field.NONE, 0, List.of(text));
    }

    static TimeStep name(Field field, int firstValue, List<String> names) {
        int width = names.stream()
                .mapToInt(name -> name.getBytes(UTF_8).length)
                .max()
                .orElseThrow();
        return new TimeStep(Kind.NAME, field, firstValue, firstValue + names.size() - 1, width, names);
    }

    static TimeStep number(Field field, int least, int most) {
        return new TimeStep(Kind.NUMBER, field, least, most, 0, List.of());
    }

    static TimeStep fraction(int least, int most) {
        return new TimeStep(Kind.FRACTION, Field.NANOSECOND, least, most, 0, List.of());
    }

    /** The step of a run of X, of x, or of Z other than ZZZZ. */
    static TimeStep offset(TimePattern.Part run) {
        int style = run.symbol() == 'Z' && run.count() < 4 ? 2 : run.count();
        boolean hasColons = style == 3 || style == 5;
        boolean zeroIsZ = run.symbol() == 'X' || run.text().equals("ZZZZZ");
        return new TimeStep(
                Kind.OFFSET,
                Field.OFFSET,
                style == 1 ? 1 : 2,
                style >= 4 ? 3 : 2,
                (hasColons ? 1 : 0) | (zeroIsZ ? 2 : 0),
                List.of());
    }

    /** The table of some steps, as a binary literal. {@code note} is a word for the function that follows them. */
    @SuppressWarnings("EnumOrdinal") // The kernels number kinds and fields in the same order.
    static Expr table(List<Placed> steps, int note) {
        int namesStart = HEADER_BYTES + steps.size() * STEP_BYTES;
        ByteBuffer names = ByteBuffer.allocate(steps.stream()
                .mapToInt(placed -> placed.step.names.size() * placed.step.operand)
                .sum());
        ByteBuffer table = ByteBuffer.allocate(namesStart + names.capacity()).order(ByteOrder.LITTLE_ENDIAN);
        table.putInt(steps.size()).putInt(note);
        for (Placed placed : steps) {
            TimeStep step = placed.step;
            table.putInt(step.kind.ordinal() | step.field.ordinal() << 8 | step.least << 16 | step.most << 24)
                    .putInt(step.operand | placed.reserved << 8 | placed.depth << 16 | placed.sectionEnd << 24)
                    .putInt(namesStart + names.position());
            step.names.forEach(name -> names.put(Arrays.copyOf(name.getBytes(UTF_8), step.operand)));
        }
        return Constant.of(Primitive.BINARY, Datum.of(table.put(names.flip()).array()));
    }
}
