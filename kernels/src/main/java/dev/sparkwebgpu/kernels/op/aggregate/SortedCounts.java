package dev.sparkwebgpu.kernels.op.aggregate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ONE;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.plus;
import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.op.aggregate.Reduction.Runs.Part;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Reads each group's {@link NestedState.Counted} from the {@link Reduction.Runs} of a slice. */
final class SortedCounts {
    // A prefix sum that overflows is the largest unsigned number.
    private static final WgslFunction FITS_INT = WgslFunction.of("$0").doubtIf(Flag.OVERFLOW, "$0 < 0");

    private SortedCounts() {}

    /** {@code values} and {@code parts} are the numbers of input columns. */
    static Term of(ListOf type, int values, Map<Part, Integer> parts) {
        BiFunction<Part, Expr, Expr> at =
                (part, index) -> (Expr) Input.at(Primitive.INT, requireNonNull(parts.get(part)), index);
        Expr start = at.apply(Part.GROUP_STARTS, Position.ROW);
        Expr end = at.apply(Part.GROUP_STARTS, plus(Position.ROW, ONE));
        Expr firstRun = at.apply(Part.RUN_OF_PLACE, start);
        Expr runs = plus(minus(at.apply(Part.RUN_OF_PLACE, minus(end, ONE)), firstRun), ONE);
        Expr size = Expr.of(
                Conditional.AFTER, Primitive.INT, runs, Expr.of(FITS_INT, Primitive.INT, at.apply(Part.TOTALS, end)));
        return new Term.ListTerm(type, ifElse(less(start, end), size, ZERO), index -> {
            Expr run = plus(firstRun, index);
            return Terms.struct(List.of(
                    Input.at(
                            type.element().children().get(0),
                            values,
                            at.apply(Part.ORDER, at.apply(Part.RUN_STARTS, run))),
                    minus(
                            at.apply(Part.TOTALS, at.apply(Part.RUN_STARTS, plus(run, ONE))),
                            at.apply(Part.TOTALS, start))));
        });
    }
}
