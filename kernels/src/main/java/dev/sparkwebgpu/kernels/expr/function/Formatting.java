package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** SQL's casts to text and to binary, which are made on the heap. */
public enum Formatting implements StrictOperation {
    /** An integer, or a decimal with all its places. */
    PLAIN_NUMBER,
    /** Like {@link #PLAIN_NUMBER}, but a decimal under a millionth gets an exponent. */
    JAVA_NUMBER,
    /** The bytes of an integer, the most significant first. */
    BIG_ENDIAN,
    DATE,
    /** A timestamp without a time zone. */
    READING;

    private static final String LONGEST_DATE = "-5877641-06-23";
    private static final String LONGEST_READING = "-290308-12-21 19:59:05.224192";

    @Override
    public int heapBytes(List<Expr> arguments) {
        return room(arguments.get(0).type());
    }

    @Override
    public int codeSize() {
        return this == READING ? 60 : 30;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value value = operands.get(0);
        int room = room(value.type());
        return switch (this) {
            case PLAIN_NUMBER, JAVA_NUMBER -> number(emitter, value, room);
            case BIG_ENDIAN ->
                Outcome.of(emitter.let(
                        "big_endian_bytes($0, $1u)",
                        IntegerMath.asLong(emitter, value.code(), value.register()),
                        room));
            case DATE -> Outcome.of(emitter.let("date_text(civil_date($0), $1u)", value, room));
            case READING -> Outcome.of(emitter.let("reading_text($0, $1u)", value, room));
        };
    }

    private Outcome number(Emitter emitter, Value value, int room) {
        boolean isBig = value.register() == Register.BIG;
        String text = emitter.let(
                "number_text("
                        + (isBig ? "digits_of_big($0), big_is_negative($0)" : "digits_of_long($0), $0 < 0li")
                        + ", $1u, $2, $3u)",
                isBig ? value.code() : IntegerMath.asLong(emitter, value.code(), value.register()),
                value.type() instanceof FixedPoint decimal ? decimal.scale() : 0,
                this == PLAIN_NUMBER,
                room);
        return Outcome.of(text).doubtIf(Flag.BAD_VALUE, emitter.let("$0.y == 0u", text));
    }

    /** The most bytes of any value. A form with an exponent is never longer than the plain one. */
    private int room(ScalarType type) {
        return switch (this) {
            case PLAIN_NUMBER, JAVA_NUMBER ->
                type instanceof FixedPoint decimal
                        ? "-0.".length() + decimal.precision()
                        : Long.toString(-1L << (type.bits() - 1)).length();
            case BIG_ENDIAN -> type.bits() / Byte.SIZE;
            case DATE -> LONGEST_DATE.length();
            case READING -> LONGEST_READING.length();
        };
    }
}
