package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Constant;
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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Splits an aggregation into three steps: a select that writes columns for each row, reductions of those columns for
 * each group, and a select that builds the states from both.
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
    private final int firstExtra;

    /** @param merging whether the input is the plan's own states, and not its rows */
    StateColumns(AggregatePlan plan, boolean merging) {
        this.plan = plan;
        this.merging = merging;
        firstExtra = plan.keys().size()
                + plan.aggregates().stream()
                        .mapToInt(aggregate -> aggregate.buffer().size())
                        .sum();
        for (Expr key : plan.keys()) {
            addKey(input(key.type(), states.size(), key));
        }
        for (Aggregate aggregate : plan.aggregates()) {
            Map<Expr, Expr> buffer = inputBuffer(aggregate);
            states.addAll(aggregate.bufferFrom(state -> combine(state, buffer)));
        }
        states.addAll(extras);
    }

    /**
     * Text from a table of literals, such as an unpivot's names, is grouped by an int code and written once for each
     * group.
     */
    private void addKey(Expr key) {
        if (key.operation() instanceof Lookup literals && key.type().register() == Register.TEXT) {
            Expr code = new Expr(literals.codes(), Primitive.INT, key.mode(), key.arguments());
            states.add(Expr.of(literals, key.type(), groupedBy(code)));
        } else {
            states.add(groupedBy(key));
        }
    }

    /** Adds a key, and returns the key's value for each group. */
    private Expr groupedBy(Expr key) {
        keys.add(key);
        return at(key, result(new Reduction.FirstRow()));
    }

    /** Maps the placeholders of the next aggregate's buffer to the input's columns, for merging. */
    private Map<Expr, Expr> inputBuffer(Aggregate aggregate) {
        Map<Expr, Expr> columns = new HashMap<>();
        for (int index = 0; index < aggregate.buffer().size(); index++) {
            ScalarType type = aggregate.buffer().get(index).type();
            columns.put(State.bufferColumn(type, index), (Expr) Input.column(type, states.size() + index));
        }
        return columns;
    }

    /** Returns a state's results for each group. Results that Spark's buffer does not hold become extra columns. */
    private List<Expr> combine(State state, Map<Expr, Expr> inputBuffer) {
        if (state.combine() instanceof Combine.Sum sum && sum.bound() != null) {
            addBound(state.inputs().get(0), sum.bound());
        }
        List<Expr> results = reduce(state.combine(), merging ? earlierResults(state, inputBuffer) : state.inputs());
        if (!state.isHeldInBuffer()) {
            extras.addAll(results);
        }
        return results;
    }

    private List<Expr> earlierResults(State state, Map<Expr, Expr> inputBuffer) {
        if (state.isHeldInBuffer()) {
            return state.restored().stream()
                    .map(result -> result.replace(inputBuffer))
                    .toList();
        }
        return IntStream.range(0, state.inputs().size())
                .mapToObj(index -> (Expr) Input.column(state.resultType(index), nextExtra() + index))
                .toList();
    }

    private List<Expr> reduce(Combine combine, List<Expr> inputs) {
        Expr first = inputs.get(0);
        if (combine instanceof Combine.Sum sum) {
            return List.of(sum(sum, first));
        }
        if (combine instanceof Combine.Pick pick) {
            Reduction.Pick row = new Reduction.Pick(pick.order(), first);
            return inputs.stream().map(value -> picked(value, row)).toList();
        }
        return binnedSum(first, inputs.subList(1, inputs.size()));
    }

    private Expr input(ScalarType stateType, int stateColumn, Expr ofRows) {
        return merging ? (Expr) Input.column(stateType, stateColumn) : ofRows;
    }

    /** Adds an extra column that sums the magnitudes of a sum's values. */
    private void addBound(Expr value, BigInteger bound) {
        Expr magnitude = input(Primitive.LONG, nextExtra(), Summing.magnitude(value, bound));
        bounds.add(new SumBound(nextExtra(), Summing.mostUnits(bound)));
        extras.add(result(new Reduction.Sum(Primitive.LONG, magnitude, false)));
    }

    private Expr sum(Combine.Sum sum, Expr value) {
        Expr narrow = value.type().register() == Register.LONG && value.type() != Primitive.LONG
                ? Expr.of(Conversion.REINTERPRET, Primitive.LONG, value)
                : value;
        // Counts are merged by adding them.
        return result(new Reduction.Sum(sum.type(), narrow, sum.countsOnly() && !merging));
    }

    /** Each group's highest top bin, and then its sums of the bins from there down. */
    private List<Expr> binnedSum(Expr top, List<Expr> bins) {
        Reduction.Pick highest = new Reduction.Pick(PickOrder.GREATEST, top);
        List<Expr> results = new ArrayList<>(List.of(picked(top, highest)));
        for (int below = 0; below < bins.size(); below++) {
            results.add(result(new Reduction.Bin(below, highest, bins)));
        }
        return results;
    }

    private int nextExtra() {
        return firstExtra + extras.size();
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
