package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The aggregates behind variances and covariances. Their columns are doubles, and are zero if there are no values. */
public final class MomentSums {
    private final Expr weight;
    private final UnaryOperator<Expr> weighted;

    private MomentSums(Expr weight, UnaryOperator<Expr> weighted) {
        this.weight = weight;
        this.weighted = weighted;
    }

    /** For rows that are each one value, or none where {@code value} is null. */
    public static MomentSums ofValues(Expr value) {
        return new MomentSums(Indexes.ifPresent(List.of(value), Indexes.ONE), bin -> bin);
    }

    /** For rows that each summarise {@code count} values by their mean. */
    public static MomentSums ofMeans(Expr count) {
        return new MomentSums(
                count, bin -> Expr.of(Arithmetic.MULTIPLY, Primitive.LONG, count, Conversion.toLong(bin)));
    }

    /** Three columns: the count, the mean, and the sum of squared deviations, to which each row adds its {@code own}. */
    public Aggregate variance(Expr value, List<Expr> own) {
        List<State> sums = sumsOf(value);
        return aggregate(sums, List.of(count(), of(Moments.MEAN, sums), of(Moments.DEVIATIONS, sums)), own);
    }

    /**
     * The count, both means, and the sum of the products of the deviations. With {@code withVariances}, each value's sum of
     * squared deviations follows. Each row adds its {@code own} to those last columns.
     */
    public Aggregate covariance(Expr x, Expr y, boolean withVariances, List<Expr> own) {
        List<State> ofX = sumsOf(x);
        List<State> ofY = sumsOf(y);
        State products = binned(Moments.productTopBin(x, y), Moments.productBins(x, y));
        List<State> sums =
                Stream.of(ofX, ofY, List.of(products)).flatMap(List::stream).toList();
        List<Expr> columns = new ArrayList<>(
                List.of(count(), of(Moments.MEAN, ofX), of(Moments.MEAN, ofY), of(Moments.CO_DEVIATIONS, sums)));
        if (withVariances) {
            columns.addAll(List.of(of(Moments.DEVIATIONS, ofX), of(Moments.DEVIATIONS, ofY)));
        }
        return aggregate(sums.stream().distinct().toList(), columns, own);
    }

    private static Aggregate aggregate(List<State> sums, List<Expr> columns, List<Expr> own) {
        List<State> states = new ArrayList<>(sums);
        List<Expr> buffer = new ArrayList<>(columns);
        for (int index = 0; index < own.size(); index++) {
            State more = Aggregate.binned(own.get(index));
            int column = columns.size() - own.size() + index;
            states.add(more);
            buffer.set(
                    column,
                    Expr.of(Arithmetic.ADD, Primitive.DOUBLE, Summing.rounded(more.results()), columns.get(column)));
        }
        return new Aggregate(states, buffer).orZero();
    }

    private State counting() {
        return State.sum(Combine.Sum.of(Primitive.LONG), weight);
    }

    private Expr count() {
        return Expr.of(Conversion.NUMERIC, Primitive.DOUBLE, counting().result(0));
    }

    private List<State> sumsOf(Expr value) {
        return List.of(
                counting(),
                binned(Summing.topBin(value), Summing.bins(value)),
                binned(Moments.productTopBin(value, value), Moments.productBins(value, value)));
    }

    private State binned(Expr top, List<Expr> bins) {
        return State.binnedSum(top, bins.stream().map(weighted).toList());
    }

    private static Expr of(Moments moment, List<State> sums) {
        return Expr.of(
                moment,
                Primitive.DOUBLE,
                sums.stream().flatMap(sum -> sum.results().stream()).toArray(Expr[]::new));
    }
}
