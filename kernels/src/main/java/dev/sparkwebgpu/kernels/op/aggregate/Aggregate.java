package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Bitwise;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.op.select.Output;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The definition of some adjacent columns of Spark's aggregation buffer, for groups and windows alike. Null values are
 * skipped, and a column is null if no value is left, unless a factory says otherwise.
 *
 * @param states what is combined over the rows
 * @param buffer the columns, as expressions over the states' {@link State#result}s
 * @param nested the only column, if that is not flat. {@code buffer} is then empty
 */
public record Aggregate(
        List<State> states, List<Expr> buffer, @Nullable NestedState nested) implements Serializable {
    Aggregate(List<State> states, List<Expr> buffer) {
        this(states, buffer, null);
    }

    public static Aggregate of(NestedState column) {
        return new Aggregate(List.of(), List.of(), column);
    }

    /** A value of any type, even if null, at the row that is picked by another value. */
    public static Aggregate pickBy(PickOrder order, Expr by, Output value) {
        if (!(value.type() instanceof ScalarType)) {
            return new Aggregate(List.of(State.pick(order, by)), List.of(), new NestedState.Picked(value));
        }
        State picked = State.pick(order, by, value.value());
        return new Aggregate(List.of(picked), List.of(picked.result(1)));
    }

    /** The bitwise OR, or else XOR, of some integers. AND is the {@code inverted} OR, of inverted values. */
    public static Aggregate bits(boolean exclusive, boolean inverted, Expr value) {
        BiFunction<Expr, ScalarType, Expr> converted = (bits, type) ->
                Expr.of(Conversion.NUMERIC, type, inverted ? Expr.of(Bitwise.NOT, bits.type(), bits) : bits);
        State state = new State(
                new Combine.Bits(exclusive),
                List.of(converted.apply(value, Primitive.LONG)),
                List.of(converted.apply(State.bufferColumn(value.type(), 0), Primitive.LONG)));
        return new Aggregate(List.of(state), List.of(converted.apply(state.result(0), value.type())));
    }

    int columns() {
        return nested == null ? buffer.size() : 1;
    }
    /** The number of rows at which a condition is true, or zero. */
    public static Aggregate count(Expr condition) {
        return ofResult(State.sum(new Combine.Sum(Primitive.LONG, true, null), marks(condition)))
                .orZero();
    }

    /** A sum of doubles, integers or decimals. {@link Combine.Sum} explains the parameters for the last two. */
    public static Aggregate sum(ScalarType type, Expr value, @Nullable BigInteger bound) {
        if (type != Primitive.DOUBLE) {
            return ofResult(State.sum(new Combine.Sum(type, false, bound), value));
        }
        State sum = binned(value);
        return new Aggregate(List.of(sum), List.of(Summing.rounded(sum.results())));
    }

    /** The least, greatest, first or last value. */
    public static Aggregate pick(PickOrder order, Expr value) {
        return ofResult(State.pick(order, value));
    }

    /** Two columns: the value, even if null, of the first or last row at which {@code marked} is true, and whether any is. */
    public static Aggregate pickMarked(PickOrder order, Expr value, Expr marked) {
        Expr anyMarked = State.bufferColumn(Primitive.BOOLEAN, 1);
        State picked = State.pick(order, marks(marked), value)
                .restoredFrom(marks(anyMarked), State.bufferColumn(value.type(), 0));
        State any = State.pick(PickOrder.GREATEST, marked).restoredFrom(anyMarked);
        return new Aggregate(List.of(picked, any), List.of(picked.result(1), any.result(0)));
    }

    /** Gives zero in place of null, in each column. */
    public Aggregate orZero() {
        return new Aggregate(
                states,
                buffer.stream()
                        .map(column -> Expr.of(
                                Conditional.COALESCE, column.type(), column, Constant.of(column.type(), Datum.of(0))))
                        .toList());
    }

    /** The buffer's columns, given how to compute a state's results. {@code combiner} gets each state once, in order. */
    public List<Expr> bufferFrom(Function<State, List<Expr>> combiner) {
        Map<Expr, Expr> results = new HashMap<>();
        for (State state : states) {
            List<Expr> computed = combiner.apply(state);
            for (int index = 0; index < computed.size(); index++) {
                results.put(state.result(index), computed.get(index));
            }
        }
        return buffer.stream().map(column -> column.replace(results)).toList();
    }

    /** One column, which is the only result of a state. */
    private static Aggregate ofResult(State state) {
        State held = state.restoredFrom(State.bufferColumn(state.resultType(0), 0));
        return new Aggregate(List.of(held), held.results());
    }

    static State binned(Expr value) {
        return State.binnedSum(Summing.topBin(value), Summing.bins(value));
    }

    /** Null except where the condition is true. A column of false and null is the cheapest to write. */
    public static Expr marks(Expr condition) {
        return (Expr) Terms.onlyIf(condition, Constant.of(Primitive.BOOLEAN, Datum.of(0)));
    }
}
