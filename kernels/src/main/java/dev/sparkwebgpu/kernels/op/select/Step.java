package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.expr.Expr;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What happens to each row on its way through a stage. Fan-outs are numbered from 0, for {@link Position}. */
public sealed interface Step extends Serializable {
    /** The expression that the step computes. */
    Expr expr();

    /** Computes an expression only for its flags. */
    record Check(Expr expr) implements Step {}

    /** Drops the row unless a condition is true. */
    record Keep(Expr expr) implements Step {}

    /**
     * A fan-out: makes as many copies of the row as an int says, and none for null.
     *
     * @param origin the position of the first copy, if that is not 0
     */
    record FanOut(Expr expr, @Nullable Expr origin) implements Step {}
}
