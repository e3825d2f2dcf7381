package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.Primitive;
import java.util.List;

/**
 * Which of the copies of a row this is, counted from 0.
 *
 * @param fanOut the number of the step or enclosing output list that made the copies
 */
public record Position(int fanOut) implements Operation {
    /** The row's index in the input batch. */
    public static final Expr ROW = of(-1);

    public static Expr of(int fanOut) {
        return Expr.of(new Position(fanOut), Primitive.INT);
    }

    /** The name under which a kernel must declare this, as an i32. */
    public static String variable(int fanOut) {
        return fanOut < 0 ? "row" : "position" + fanOut;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        return new Value(Primitive.INT, List.of(variable(fanOut)), Emitter.TRUE, Emitter.NO_FLAGS);
    }
}
