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
import dev.sparkwebgpu.kernels.op.aggregate.PickOrder;
import dev.sparkwebgpu.kernels.op.aggregate.Summing;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Spark's aggregation buffer for each row's frame. A column is null where the frame has no value for it. */
public final class FrameBuffers {
    // A long would wrap in a partition of over 2^29 rows.
    private static final ScalarType UNITS = new FixedPoint(38, 0);

    private final WindowColumns columns;
    private final WindowFrame frame;

    public FrameBuffers(WindowColumns columns, WindowFrame frame) {
        this.columns = columns;
        this.frame = frame;
    }

    /** One column of a function's buffer. */
    public Expr column(List<Aggregate> buffer, int index) {
        Aggregate aggregate = buffer.get(index);
        Expr value = aggregate.value();
        return switch (aggregate.kind()) {
            case SUM -> aggregate.isFloatSum() ? floatSum(value) : integerSum(aggregate);
            case COUNT -> sum(Primitive.LONG, (Expr) Terms.onlyIf(Terms.isPresent(value), Constant.ofInt(1)));
            case MIN -> picked(PickOrder.LEAST, List.of(value));
            case MAX -> picked(PickOrder.GREATEST, List.of(value));
            case LAST -> picked(PickOrder.LAST, List.of(value));
            case FIRST_MARKED ->
                picked(PickOrder.FIRST, List.of(buffer.get(index + 1).marks(), value));
            case LAST_MARKED ->
                picked(PickOrder.LAST, List.of(buffer.get(index + 1).marks(), value));
            case WEIGHT, MEAN, DEVIATIONS -> throw new IllegalArgumentException("A variance has no fold");
        };
    }

    /** The last of some values, at the row that an order picks by the first. */
    private Expr picked(PickOrder order, List<Expr> values) {
        return columns.fold(new Fold.Pick(order), frame, values).get(values.size() - 1);
    }

    private Expr sum(ScalarType type, Expr value) {
        return columns.fold(new Fold.Sum(type), frame, List.of(as(type, value))).get(0);
    }

    /** Spark adds a frame from left to right, so it may overflow where the total fits. */
    private Expr integerSum(Aggregate aggregate) {
        Expr sum = sum(aggregate.type(), aggregate.value());
        BigInteger bound = aggregate.bound();
        if (bound == null) {
            return sum;
        }
        Expr units = sum(UNITS, Summing.magnitude(aggregate.value(), bound));
        Expr most = as(UNITS, Constant.of(Primitive.LONG, Datum.of(Summing.mostUnits(bound))));
        return Failure.when(Expr.test(Comparison.GREATER, units, most), sum);
    }

    private Expr floatSum(Expr value) {
        List<Expr> parts = new ArrayList<>(List.of(Summing.topBin(value)));
        Summing.bins(value).forEach(bin -> parts.add(as(Primitive.LONG, bin)));
        return Summing.rounded(columns.fold(new Fold.Bins(), frame, parts));
    }

    private static Expr as(ScalarType type, Expr value) {
        return value.type().equals(type) ? value : Expr.of(Conversion.NUMERIC, type, value);
    }
}
