package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** SQL's casts between text and a double or a float. */
public enum FloatText implements StrictOperation {
    PARSE,
    FORMAT;

    /**
     * Whether this JVM writes the shortest digits that identify a number. It is the argument {@code shortest} in
     * library/float_format.wgsl. Read it while a kernel is emitted, since the driver may run another version of Java.
     */
    public static final boolean JAVA_WRITES_SHORTEST = Runtime.version().feature() >= 19;

    /** The same as {@code MOST_FLOATING_BYTES} in library/float_format.wgsl. */
    public static final int MOST_BYTES = 28;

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
        if (this == FORMAT) {
            String text = emitter.let(
                    "floating_text(u64($0), $1, $2)",
                    operand,
                    operand.type() == Primitive.DOUBLE,
                    JAVA_WRITES_SHORTEST);
            return Outcome.of(emitter.let("$0.piece", text)).doubtIf(Flag.PRECISION, emitter.let("!$0.known", text));
        }
        String parsed = emitter.let("cast_to_floating($0, $1)", operand, type == Primitive.DOUBLE);
        return Outcome.of(emitter.let("$0($1.bits)", type.register().wgsl(), parsed))
                .invalidIf(emitter.let("!$0.valid", parsed))
                .doubtIf(Flag.UNUSUAL_SPELLING, emitter.let("!$0.known", parsed));
    }
}
