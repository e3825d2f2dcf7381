package dev.sparkwebgpu.kernels.op.window;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Failure;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.aggregate.Combine;
import dev.sparkwebgpu.kernels.op.aggregate.State;
import dev.sparkwebgpu.kernels.op.aggregate.Summing;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Spark's aggregation buffer for each row's frame. */
public final class FrameBuffers {
    // A long would wrap in a partition of over 2^29 rows.
    private static final ScalarType UNITS = new FixedPoint(38, 0);

    private final WindowColumns columns;
    private final WindowFrame frame;

    public FrameBuffers(WindowColumns columns, WindowFrame frame) {
        this.columns = columns;
        this.frame = frame;
    }

    /** The columns that an aggregate defines. */
    public List<Expr> of(Aggregate aggregate) {
        return aggregate.bufferFrom(this::combine);
    }

    private List<Expr> combine(State state) {
        if (state.combine() instanceof Combine.Sum sum) {
            return List.of(checkedSum(sum, state.inputs().get(0)));
        }
        return state.combine() instanceof Combine.Pick
                ? columns.fold(state.combine(), frame, state.inputs())
                : binnedSum(state.inputs());
    }

    private Expr sum(ScalarType type, Expr value) {
        return columns.fold(Combine.Sum.of(type), frame, List.of(as(type, value)))
                .get(0);
    }

    /** Spark adds a frame from left to right, so it may overflow where the total fits. */
    private Expr checkedSum(Combine.Sum combine, Expr value) {
        Expr added = combine.countsOnly() ? (Expr) Terms.onlyIf(Terms.isPresent(value), Constant.ofInt(1)) : value;
        Expr sum = sum(combine.type(), added);
        BigInteger bound = combine.bound();
        if (bound == null) {
            return sum;
        }
        Expr units = sum(UNITS, Summing.magnitude(added, bound));
        Expr most = as(UNITS, Constant.of(Primitive.LONG, Datum.of(Summing.mostUnits(bound))));
        return Failure.when(Expr.test(Comparison.GREATER, units, most), sum);
    }

    private List<Expr> binnedSum(List<Expr> inputs) {
        List<Expr> leaves = new ArrayList<>(List.of(inputs.get(0)));
        inputs.stream().skip(1).forEach(bin -> leaves.add(as(Primitive.LONG, bin)));
        return columns.fold(new Combine.BinnedSum(), frame, leaves);
    }

    private static Expr as(ScalarType type, Expr value) {
        return value.type().equals(type) ? value : Expr.of(Conversion.NUMERIC, type, value);
    }
}
