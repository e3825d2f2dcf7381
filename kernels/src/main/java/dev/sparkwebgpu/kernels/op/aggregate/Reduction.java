package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Expr;
import java.util.List;

/**
 * One dispatch of a grouping kernel, which reduces columns written for each row to one column with a value for each
 * group. A {@link Combine} takes one or more of these.
 */
sealed interface Reduction {
    /** The type of the column that it gives. */
    ScalarType type();

    /** The first row of each group. */
    record FirstRow() implements Reduction {
        @Override
        public ScalarType type() {
            return Primitive.INT;
        }
    }

    /** The picked row's index plus one, or 0 if {@code by} is null throughout the group. */
    record Pick(PickOrder order, Expr by) implements Reduction {
        @Override
        public ScalarType type() {
            return Primitive.INT;
        }
    }

    /** The sum of the values that are not null, or their number. Null if there are none. */
    record Sum(ScalarType type, Expr value, boolean countsOnly) implements Reduction {}

    /** The sum of one bin, counted down from the top bin of the row that {@code highest} picks. */
    record Bin(int below, Pick highest, List<Expr> bins) implements Reduction {
        @Override
        public ScalarType type() {
            return Primitive.LONG;
        }
    }
}
