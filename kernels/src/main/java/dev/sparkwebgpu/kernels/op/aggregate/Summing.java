package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** The expressions around a sum. library/binned.wgsl explains those for floating point. */
enum Summing implements StrictOperation {
    TOP_BIN,
    /** Of a double, and how far below its top bin. */
    BIN,
    /** The double nearest to a top bin's number and the sums of the bins. */
    ROUNDED,
    /** A bound on an integer's magnitude, in units of two to the power of the second operand. */
    MAGNITUDE;

    static final int BINS = 4;

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        String template =
                switch (this) {
                    case TOP_BIN -> "double_top_bin($0)";
                    case BIN -> "double_bin($0, $1)";
                    case ROUNDED -> "bins_to_double($0, $1, $2, $3, $4)";
                    case MAGNITUDE -> "big_units_above(" + asBig(operands.get(0).register()) + ", u32($1))";
                };
        return Outcome.of(emitter.let(template, operands.toArray()));
    }

    private static String asBig(Register register) {
        return switch (register) {
            case BIG -> "$0";
            case LONG -> "big_of($0)";
            default -> "big_of(i64_of_i32($0))";
        };
    }
}
