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

    /** Combines the values that are not null. Null if there are none. */
    record Sum(ScalarType type, Expr value, Kind kind) implements Reduction {
        enum Kind {
            ADD(0),
            COUNT(1),
            OR(2),
            XOR(3);

            // As in aggregate/sum.wgsl.
            final int code;

            Kind(int code) {
                this.code = code;
            }
        }
    }

    /** A reduction of the elements of a list column, whose result may have any number of ints for a group. */
    sealed interface OfElements extends Reduction {
        @Override
        default ScalarType type() {
            return Primitive.INT;
        }
    }

    /** The numbers of the elements that are kept, in the order of their groups. */
    record Order(NestedState.Collected of) implements OfElements {}

    /** Where each group begins in an {@link Order}, and then where the last one ends. */
    record Starts(Order order) implements OfElements {}

    /** One of the arrays that describe a slice's elements in the order of their groups and values. A run is a stretch of equal values. */
    record Runs(NestedState.Counted of, Part part) implements OfElements {
        enum Part {
            /** The element at each place. */
            ORDER,
            /** The first place of each group, and then the number of places. */
            GROUP_STARTS,
            RUN_OF_PLACE,
            /** The first place of each run, and then the number of places. */
            RUN_STARTS,
            /** The sum of the counts before each place, and then of all. */
            TOTALS
        }
    }

    /** The greatest rank of each register of each group. */
    record Ranks(NestedState.Sketched of) implements OfElements {}

    /** The sum of one bin, counted down from the top bin of the row that {@code highest} picks. */
    record Bin(int below, Pick highest, List<Expr> bins) implements Reduction {
        @Override
        public ScalarType type() {
            return Primitive.LONG;
        }
    }
}
