package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import java.util.List;

/** Operations on the bits of integers. A shift uses only the low bits of its distance, as in Java. */
public enum Bitwise implements StrictOperation {
    AND("$0 & $1"),
    OR("$0 | $1"),
    XOR("$0 ^ $1"),
    NOT("~$0"),
    SHIFT_LEFT("$0 << (u32($1) & $3u)"),
    SHIFT_RIGHT("$0 >> (u32($1) & $3u)"),
    SHIFT_RIGHT_UNSIGNED("bitcast<i$2>(bitcast<u$2>($0) >> (u32($1) & $3u))");

    /** How many bits of a long are set. */
    public static final WgslFunction COUNT =
            WgslFunction.of("i32(countOneBits(i64_words($0).x) + countOneBits(i64_words($0).y))");

    /** The bit of a long at a position. */
    public static final WgslFunction GET = WgslFunction.of("i32(i64_words($0 >> (u32($1) & 63u)).x & 1u)");

    private final String template;

    Bitwise(String template) {
        this.template = template;
    }

    /** Like {@link #GET}, with an error at a position outside an integer of this width. */
    public static WgslFunction checkedGet(int width) {
        return GET.errorIf("$1 < 0 || $1 >= " + width);
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value first = operands.get(0);
        int width = Math.max(first.type().bits(), Integer.SIZE);
        return Outcome.of(emitter.let(template, first, operands.get(operands.size() - 1), width, width - 1));
    }
}
