package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** The distance between two strings, or -1 if it is over the third operand. */
public enum EditDistance implements StrictOperation {
    LEVENSHTEIN;

    private static final int USUAL_CHARACTERS = 16;

    @Override
    public int heapBytes(List<Expr> arguments) {
        return USUAL_CHARACTERS * Integer.BYTES;
    }

    @Override
    public int codeSize() {
        return 60;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Object[] arguments = operands.toArray();
        String distance = emitter.let("text_edit_distance($0, $1, $2)", arguments);
        return Outcome.of(distance)
                .doubtIf(Flag.TOO_LONG, emitter.let("$0 == EDIT_DISTANCE_IS_TOO_LONG", distance))
                .doubtIf(Flag.INVALID_UTF8, emitter.let(Strings.EITHER_IS_NOT_UTF8, arguments));
    }
}
