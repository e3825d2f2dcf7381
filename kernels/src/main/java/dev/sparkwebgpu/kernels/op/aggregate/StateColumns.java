package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Lookup;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Takes an aggregation apart into three steps: a select that writes columns for each row, reductions of those for each
 * group, and a select that makes states of both.
 */
final class StateColumns {

    private final AggregatePlan plan;
    private final boolean merging;
    // The input of the last select: expressions for each row and reductions for each group, with their column numbers.
    private final Map<Object, Integer> directory = new LinkedHashMap<>();
    private final List<Expr> keys = new ArrayList<>();
    private final List<Expr> states = new ArrayList<>();
    private final List<Expr> extras = new ArrayList<>();
    private final List<SumBound> bounds = new ArrayList<>();
    // The operands of the variance whose columns are being added.
    private final List<Expr> moments = new ArrayList<>();

    /** @param merging whether the input is the plan's own states, and not its rows */
    StateColumns(AggregatePlan plan, boolean merging) {
        this.plan = plan;
        this.merging = merging;
        for (Expr key : plan.keys()) {
            addKey(input(key.type(), states.size(), key));
        }
        for (int index = 0; index < plan.aggregates().size(); index++) {
            states.add(buffer(index));
        }
        states.addAll(extras);
    }

    /** Text from a table of literals, as an unpivot's names are, is grouped by a code, and written once for each group. */
    private void addKey(Expr key) {
        if (key.operation() instanceof Lookup literals && key.type().register() == Register.TEXT) {
            Expr code = new Expr(literals.codes(), Primitive.INT, key.mode(), key.arguments());
            states.add(Expr.of(literals, key.type(), groupedBy(code)));
        } else {
            states.add(groupedBy(key));
        }
    }

    /** Returns its value for each group. */
    private Expr groupedBy(Expr key) {
        keys.add(key);
        return at(key, result(new Reduction.FirstRow()));
    }

    private Expr buffer(int index) {
        Aggregate aggregate = plan.aggregates().get(index);
        Expr value = valueOf(index);
        Expr buffer =
                switch (aggregate.kind()) {
                    case SUM -> aggregate.isFloatSum() ? floatSum(value) : integerSum(aggregate, value);
                    case COUNT -> result(new Reduction.Sum(Primitive.LONG, value, !merging));
                    case MIN -> picked(value, new Reduction.Pick(PickOrder.LEAST, value));
                    case MAX -> picked(value, new Reduction.Pick(PickOrder.GREATEST, value));
                    case LAST -> picked(value, new Reduction.Pick(PickOrder.LAST, value));
                    case FIRST_MARKED -> picked(value, new Reduction.Pick(PickOrder.FIRST, marks(index + 1)));
                    case LAST_MARKED -> picked(value, new Reduction.Pick(PickOrder.LAST, marks(index + 1)));
                    case WEIGHT ->
                        weight(
                                aggregate.value(),
                                plan.aggregates().get(index + 1).value());
                    case MEAN -> new Expr(Moments.MEAN, Primitive.DOUBLE, ErrorMode.LEGACY, moments);
                    case DEVIATIONS -> deviations(aggregate.value());
                };
        return aggregate.zeroIfNone()
                ? Expr.of(Conditional.COALESCE, buffer.type(), buffer, Constant.of(buffer.type(), Datum.of(0)))
                : buffer;
    }

    private Expr valueOf(int index) {
        Aggregate aggregate = plan.aggregates().get(index);
        return input(aggregate.type(), plan.keys().size() + index, aggregate.value());
    }

    private Expr marks(int index) {
        return Aggregate.count(valueOf(index)).value();
    }

    private Expr input(ScalarType stateType, int stateColumn, Expr ofRows) {
        return merging ? (Expr) Input.column(stateType, stateColumn) : ofRows;
    }

    private Expr integerSum(Aggregate aggregate, Expr value) {
        BigInteger bound = aggregate.bound();
        if (bound != null) {
            Expr magnitude = Summing.magnitude(value, bound);
            bounds.add(new SumBound(nextExtra(), Summing.mostUnits(bound)));
            extras.add(result(new Reduction.Sum(Primitive.LONG, input(Primitive.LONG, nextExtra(), magnitude), false)));
        }
        Expr narrow = value.type().register() == Register.LONG && value.type() != Primitive.LONG
                ? Expr.of(Conversion.REINTERPRET, Primitive.LONG, value)
                : value;
        return result(new Reduction.Sum(aggregate.type(), narrow, false));
    }

    private Expr floatSum(Expr value) {
        return Summing.rounded(binSums(Summing.topBin(value), Summing.bins(value)));
    }

    /** Begins a variance. Its states keep the sums from which its buffer is rounded. */
    private Expr weight(Expr weight, Expr value) {
        Expr count = result(new Reduction.Sum(Primitive.LONG, input(Primitive.LONG, nextExtra(), weight), false));
        extras.add(count);
        moments.clear();
        moments.add(count);
        moments.addAll(binSums(Summing.topBin(value), times(weight, Summing.bins(value))));
        moments.addAll(binSums(Moments.squareTopBin(value), times(weight, Moments.squareBins(value))));
        return Expr.of(Conversion.NUMERIC, Primitive.DOUBLE, count);
    }

    /** A row's weight is an int, and is 1. */
    private static List<Expr> times(Expr weight, List<Expr> bins) {
        return weight.type() == Primitive.INT
                ? bins
                : bins.stream()
                        .map(bin -> Expr.of(Arithmetic.MULTIPLY, Primitive.LONG, weight, Conversion.toLong(bin)))
                        .toList();
    }

    private Expr deviations(Expr own) {
        Expr ofMeans = new Expr(Moments.DEVIATIONS, Primitive.DOUBLE, ErrorMode.LEGACY, moments);
        return own.equals(Constant.of(Primitive.DOUBLE, null))
                ? ofMeans
                : Expr.of(Arithmetic.ADD, Primitive.DOUBLE, floatSum(own), ofMeans);
    }

    /** Each group's highest top bin, and then its sums of the bins from there down. They are kept in its state. */
    private List<Expr> binSums(Expr topOfRow, List<Expr> binsOfRow) {
        int first = nextExtra();
        Expr top = input(Primitive.INT, first, topOfRow);
        List<Expr> bins = IntStream.range(0, binsOfRow.size())
                .mapToObj(below -> input(Primitive.LONG, first + 1 + below, binsOfRow.get(below)))
                .toList();
        Reduction.Pick highest = new Reduction.Pick(PickOrder.GREATEST, top);
        List<Expr> parts = new ArrayList<>(List.of(picked(top, highest)));
        for (int below = 0; below < bins.size(); below++) {
            parts.add(result(new Reduction.Bin(below, highest, bins)));
        }
        extras.addAll(parts);
        return parts;
    }

    private int nextExtra() {
        return plan.keys().size() + plan.aggregates().size() + extras.size();
    }

    private Expr picked(Expr value, Reduction.Pick pick) {
        Expr rowPlusOne = result(pick);
        Expr row = Expr.of(Arithmetic.SUBTRACT, Primitive.INT, rowPlusOne, Constant.ofInt(1));
        return at(value, (Expr) Terms.onlyIf(Expr.test(Comparison.GREATER, rowPlusOne, Constant.ofInt(0)), row));
    }

    private Expr at(Expr value, Expr row) {
        return (Expr) Input.at(value.type(), number(value), row);
    }

    private Expr result(Reduction reduction) {
        if (reduction instanceof Reduction.Pick pick) {
            number(pick.by());
        } else if (reduction instanceof Reduction.Sum sum) {
            number(sum.value());
        } else if (reduction instanceof Reduction.Bin bin) {
            bin.bins().forEach(this::number);
        }
        return (Expr) Input.column(reduction.type(), number(reduction));
    }

    private int number(Object column) {
        return directory.computeIfAbsent(column, key -> directory.size());
    }

    List<Expr> keys() {
        return List.copyOf(keys);
    }

    /** The expressions and reductions that {@link #states} reads, in the order of its columns. */
    List<Object> directory() {
        return List.copyOf(directory.keySet());
    }

    <T> List<T> directory(Class<T> kind) {
        return directory.keySet().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** The select that writes the expressions of the directory. */
    SelectPlan rows() {
        return new SelectPlan(
                merging ? states.stream().<ColumnType>map(Expr::type).toList() : plan.inputs(),
                merging ? List.of() : plan.steps(),
                outputs(directory(Expr.class)));
    }

    /** The select that has a row for each group. */
    SelectPlan states() {
        List<ColumnType> inputs = directory.keySet().stream()
                .<ColumnType>map(column -> column instanceof Expr expr ? expr.type() : ((Reduction) column).type())
                .toList();
        return new SelectPlan(inputs, List.of(), outputs(states));
    }

    private static List<Output> outputs(List<Expr> exprs) {
        return exprs.stream().map(expr -> Output.of(expr, 0)).toList();
    }

    List<SumBound> bounds() {
        return List.copyOf(bounds);
    }
}
