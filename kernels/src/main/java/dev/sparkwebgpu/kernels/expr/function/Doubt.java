package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.WgslFunction;

/** Leaves to the host the rows that a kernel is not written for. */
public final class Doubt {
    private Doubt() {}

    /** Returns {@code value}, and doubts the rows for which the condition is false. */
    public static Expr unless(Expr condition, Flag flag, Expr value) {
        Expr check = Expr.test(WgslFunction.of("true").doubtIf(flag, "!$0"), condition);
        return Expr.of(Conditional.AFTER, value.type(), value, check);
    }
}
