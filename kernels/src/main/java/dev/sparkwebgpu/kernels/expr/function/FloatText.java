package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** SQL's casts that read or write the decimal digits of a double or a float. */
public enum FloatText implements StrictOperation {
    PARSE,
    FORMAT,
    /** Spark makes a decimal from a double's text. The double must be finite. */
    TO_DECIMAL;

    /**
     * Whether this JVM writes the shortest digits that identify a number. It is the argument {@code shortest} in
     * library/float_format.wgsl. Read it while a kernel is emitted, since the driver may run another version of Java.
     */
    public static final boolean JAVA_WRITES_SHORTEST = Runtime.version().feature() >= 19;

    /** The same as {@code MOST_FLOATING_BYTES} in library/float_format.wgsl. */
    public static final int MOST_BYTES = 28;

    private static final int MOST_UNSCALED_DIGITS = 57;

    @Override
    public int heapBytes(List<Expr> arguments) {
        return this == FORMAT ? MOST_BYTES : 0;
    }

    @Override
    public int codeSize() {
        return 100;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value operand = operands.get(0);
        return switch (this) {
            case PARSE -> {
                String parsed = emitter.let("cast_to_floating($0, $1)", operand, type == Primitive.DOUBLE);
                yield Outcome.of(emitter.let("$0($1.bits)", type.register().wgsl(), parsed))
                        .invalidIf(emitter.let("!$0.valid", parsed))
                        .doubtIf(Flag.UNUSUAL_SPELLING, emitter.let("!$0.known", parsed));
            }
            case FORMAT -> {
                boolean isDouble = operand.type() == Primitive.DOUBLE;
                String text = emitter.let("floating_text(u64($0), $1, $2)", operand, isDouble, JAVA_WRITES_SHORTEST);
                yield Outcome.of(emitter.let("$0.piece", text)).doubtIf(Flag.PRECISION, emitter.let("!$0.known", text));
            }
            case TO_DECIMAL -> {
                int scale = ((FixedPoint) type).scale();
                String rounded = emitter.let("double_to_decimal($0, $1, $2)", operand, scale, JAVA_WRITES_SHORTEST);
                Outcome fitted = new DecimalMath(emitter)
                        .fit(
                                new DecimalMath.Exact(emitter.let("$0.unscaled", rounded), MOST_UNSCALED_DIGITS, scale),
                                type);
                yield fitted.invalidIf(emitter.let("!$0.valid || $1", rounded, fitted.invalid()))
                        .doubtIf(Flag.PRECISION, emitter.let("!$0.known", rounded));
            }
        };
    }
}
