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

/** SQL's casts to text, which is made on the heap. */
public enum Formatting implements StrictOperation {
    /** An integer, or a decimal with all its places. */
    PLAIN_NUMBER,
    /** Like {@link #PLAIN_NUMBER}, but a decimal under a millionth gets an exponent. */
    JAVA_NUMBER,
    DATE;

    private static final String LONGEST_DATE = "-5877641-06-23";

    @Override
    public int heapBytes(List<Expr> arguments) {
        return room(arguments.get(0).type());
    }

    @Override
    public int codeSize() {
        return 30;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value value = operands.get(0);
        int room = room(value.type());
        if (this == DATE) {
            return Outcome.of(emitter.let("date_text(civil_date($0), $1u)", value, room));
        }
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
        if (this == DATE) {
            return LONGEST_DATE.length();
        }
        return type instanceof FixedPoint decimal
                ? "-0.".length() + decimal.precision()
                : Long.toString(-1L << (type.bits() - 1)).length();
    }
}
