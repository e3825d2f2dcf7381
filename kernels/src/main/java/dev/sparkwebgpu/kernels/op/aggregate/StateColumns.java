package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Lookup;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.op.aggregate.Reduction.Runs.Part;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Splits an aggregation into three steps: a select that writes columns for each row, reductions of those columns for
 * each group, and a select that builds the states from both.
 */
final class StateColumns {

    private final AggregatePlan plan;
    private final boolean merging;
    // The input of the last select: columns for each row and reductions for each group, with their flat numbers.
    private final Map<Object, Integer> directory = new LinkedHashMap<>();
    private final List<Expr> keys = new ArrayList<>();
    private final List<Term> states = new ArrayList<>();
    private final List<Expr> extras = new ArrayList<>();
    private final List<SumBound> bounds = new ArrayList<>();
    private final int firstExtra;
    private final int firstFlatExtra;
    private int flatColumns;

    /** @param merging whether the input is the plan's own states, and not its rows */
    StateColumns(AggregatePlan plan, boolean merging) {
        this.plan = plan;
        this.merging = merging;
        firstExtra = plan.keys().size()
                + plan.aggregates().stream().mapToInt(Aggregate::columns).sum();
        firstFlatExtra = firstExtra
                + plan.aggregates().stream()
                        .flatMap(aggregate -> Stream.ofNullable(aggregate.nested()))
                        .mapToInt(nested -> typeOf(nested).flatCount() - 1)
                        .sum();
        for (Expr key : plan.keys()) {
            addKey(input(key.type(), states.size(), key));
        }
        for (Aggregate aggregate : plan.aggregates()) {
            Map<Expr, Expr> buffer = inputBuffer(aggregate);
            if (aggregate.nested() == null) {
                states.addAll(aggregate.bufferFrom(state -> combine(state, buffer)));
            } else {
                states.add(combine(aggregate.nested(), aggregate.states()));
            }
        }
        states.addAll(extras);
        if (plan.notesFirstRows()) {
            states.add(result(new Reduction.FirstRow()));
        }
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
            columns.put(State.bufferColumn(type, index), (Expr) Input.column(type, nextFlatState() + index));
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

    private static ColumnType typeOf(NestedState state) {
        return state instanceof NestedState.Sketched
                ? Sketch.TYPE
                : state.input().type();
    }

    /** Returns a nested column for each group. */
    private Term combine(NestedState state, List<State> pickers) {
        Term earlier = Input.column(typeOf(state), nextFlatState());
        if (state instanceof NestedState.Collected rows) {
            return collected(
                    merging
                            ? NestedState.Collected.of(
                                    (Term.ListTerm) earlier, rows.identities() != null, list -> Output.of(list, 0))
                            : rows);
        }
        if (state instanceof NestedState.Counted rows) {
            return counted(
                    merging
                            ? new NestedState.Counted(
                                    Output.of(NestedState.Counted.countsOf((Term.ListTerm) earlier), 0))
                            : rows);
        }
        if (state instanceof NestedState.Sketched rows) {
            return sketched(
                    merging
                            ? new NestedState.Sketched(
                                    Output.of(rows.sketch().updatesOfWords((Term.ListTerm) earlier), 0), rows.sketch())
                            : rows);
        }
        State picker = pickers.get(0);
        Expr by = (merging ? earlierResults(picker, Map.of()) : picker.inputs()).get(0);
        combine(picker, Map.of());
        return at(
                merging ? Output.of(earlier, 0) : state.input(),
                pickedRow(new Reduction.Pick(((Combine.Pick) picker.combine()).order(), by)));
    }

    private Term collected(NestedState.Collected state) {
        Stream.ofNullable(state.identities()).forEach(this::number);
        int elements = number(state.input()) + 1;
        Reduction.Order order = new Reduction.Order(state);
        Reduction starts = new Reduction.Starts(order);
        int places = number(order);
        Expr start = resultAt(starts, Position.ROW);
        ListOf type = (ListOf) state.input().type();
        return new Term.ListTerm(
                type,
                Indexes.minus(resultAt(starts, Indexes.plus(Position.ROW, Indexes.ONE)), start),
                index -> Input.at(
                        type.element(), elements, (Expr) Input.at(Primitive.INT, places, Indexes.plus(start, index))));
    }

    private Term counted(NestedState.Counted state) {
        int values = number(state.input()) + 2;
        // The elements are built later, when no column can be added.
        Map<Part, Integer> parts = new EnumMap<>(Part.class);
        Stream.of(Part.values()).forEach(part -> parts.put(part, number(new Reduction.Runs(state, part))));
        return SortedCounts.of((ListOf) state.input().type(), values, parts);
    }

    private Term sketched(NestedState.Sketched state) {
        number(state.input());
        int ranks = number(new Reduction.Ranks(state));
        Expr first = Expr.of(
                Arithmetic.MULTIPLY,
                Primitive.INT,
                Position.ROW,
                Constant.ofInt(state.sketch().registers()));
        return state.sketch().wordsOf(register -> (Expr) Input.at(Primitive.INT, ranks, Indexes.plus(first, register)));
    }

    private List<Expr> earlierResults(State state, Map<Expr, Expr> inputBuffer) {
        if (state.isHeldInBuffer()) {
            return state.restored().stream()
                    .map(result -> result.replace(inputBuffer))
                    .toList();
        }
        return IntStream.range(0, state.inputs().size())
                .mapToObj(index -> (Expr) Input.column(state.resultType(index), nextFlatExtra() + index))
                .toList();
    }

    private List<Expr> reduce(Combine combine, List<Expr> inputs) {
        Expr first = inputs.get(0);
        if (combine instanceof Combine.Sum sum) {
            return List.of(sum(sum, first));
        }
        if (combine instanceof Combine.Bits bits) {
            return List.of(result(new Reduction.Sum(
                    first.type(), first, bits.exclusive() ? Reduction.Sum.Kind.XOR : Reduction.Sum.Kind.OR)));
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
        Expr magnitude = input(Primitive.LONG, nextFlatExtra(), Summing.magnitude(value, bound));
        bounds.add(new SumBound(firstExtra + extras.size(), Summing.mostUnits(bound)));
        extras.add(result(new Reduction.Sum(Primitive.LONG, magnitude, Reduction.Sum.Kind.ADD)));
    }

    private Expr sum(Combine.Sum sum, Expr value) {
        Expr narrow = value.type().register() == Register.LONG && value.type() != Primitive.LONG
                ? Expr.of(Conversion.REINTERPRET, Primitive.LONG, value)
                : value;
        // Counts are merged by adding them.
        return result(new Reduction.Sum(
                sum.type(), narrow, sum.countsOnly() && !merging ? Reduction.Sum.Kind.COUNT : Reduction.Sum.Kind.ADD));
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

    private int nextFlatState() {
        return states.stream().mapToInt(state -> state.type().flatCount()).sum();
    }

    private int nextFlatExtra() {
        return firstFlatExtra + extras.size();
    }

    private Expr picked(Expr value, Reduction.Pick pick) {
        return at(value, pickedRow(pick));
    }

    private Expr pickedRow(Reduction.Pick pick) {
        Expr rowPlusOne = result(pick);
        return (Expr) Terms.onlyIf(Indexes.less(Indexes.ZERO, rowPlusOne), Indexes.minus(rowPlusOne, Indexes.ONE));
    }

    private Expr at(Expr value, Expr row) {
        return (Expr) at(Output.of(value, 0), row);
    }

    private Term at(Output value, Expr row) {
        return Input.at(value.type(), number(value), row);
    }

    private Expr result(Reduction reduction) {
        List<Expr> read = List.of();
        if (reduction instanceof Reduction.Pick pick) {
            read = List.of(pick.by());
        } else if (reduction instanceof Reduction.Sum sum) {
            read = List.of(sum.value());
        } else if (reduction instanceof Reduction.Bin bin) {
            read = bin.bins();
        }
        Output.allOf(read).forEach(this::number);
        return resultAt(reduction, Position.ROW);
    }

    private Expr resultAt(Reduction reduction, Expr index) {
        return (Expr) Input.at(reduction.type(), number(reduction), index);
    }

    private int number(Object column) {
        return directory.computeIfAbsent(column, key -> {
            int number = flatColumns;
            flatColumns += typeOfEntry(column).flatCount();
            return number;
        });
    }

    private static ColumnType typeOfEntry(Object column) {
        return column instanceof Output output ? output.type() : ((Reduction) column).type();
    }

    List<Expr> keys() {
        return List.copyOf(keys);
    }

    /** The columns and reductions that {@link #states} reads, in the order of its columns. */
    List<Object> directory() {
        return List.copyOf(directory.keySet());
    }

    <T> List<T> directory(Class<T> kind) {
        return directory.keySet().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** The select that writes the columns of the directory. */
    SelectPlan rows() {
        return new SelectPlan(
                merging ? states.stream().map(Term::type).toList() : plan.inputs(),
                merging ? List.of() : plan.steps(),
                directory(Output.class));
    }

    /** The select that has a row for each group. */
    SelectPlan states() {
        return new SelectPlan(
                directory.keySet().stream().map(StateColumns::typeOfEntry).toList(), List.of(), Output.allOf(states));
    }

    List<SumBound> bounds() {
        return List.copyOf(bounds);
    }
}
