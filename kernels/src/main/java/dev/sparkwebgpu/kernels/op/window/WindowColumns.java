package dev.sparkwebgpu.kernels.op.window;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ONE;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.equal;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.greatest;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.least;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.plus;
import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.op.aggregate.Combine;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.Step;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Builds a {@link WindowPlan}. Its methods take expressions over the rows, and give expressions for the last select,
 * which has the rows' columns at the same numbers.
 */
public final class WindowColumns {
    private static final Expr TWO = Constant.ofInt(2);

    private record Request(Combine combine, WindowFrame frame, List<Expr> values) {}

    private final List<ColumnType> rowTypes;
    private final int rangeColumn;
    private final List<Expr> partitionKeys;
    private final List<Expr> orderKeys;
    private final List<Expr> operands = new ArrayList<>();
    private final Map<Bound.Edge, List<Integer>> keys = new EnumMap<>(Bound.Edge.class);
    private final Set<RangeEnd> ranges = new LinkedHashSet<>();
    private final List<Fold> folds = new ArrayList<>();
    private final Map<Origin, ScalarType> origins = new LinkedHashMap<>();
    // For each column of a carry, its value at the row where the carry is taken.
    private final List<Expr> carried = new ArrayList<>();
    private final Map<Ranking, Expr> rankings = new EnumMap<>(Ranking.class);
    private final Map<Request, List<Expr>> states = new HashMap<>();
    private int reach;

    public WindowColumns(List<ColumnType> rowTypes, List<Expr> partitionKeys, List<Expr> orderKeys) {
        this.rowTypes = rowTypes;
        this.partitionKeys = partitionKeys;
        this.orderKeys = orderKeys;
        rangeColumn = ColumnType.flatCount(rowTypes);
        need(Bound.Edge.PARTITION);
    }

    public Expr rank(Ranking ranking) {
        if (!rankings.containsKey(ranking)) {
            Expr rank =
                    switch (ranking) {
                        case ROW_NUMBER -> countedFromStart(Position.ROW, edge(Bound.Edge.PARTITION, ZERO));
                        case RANK -> rowNumberOfFirstPeer();
                        case DENSE_RANK ->
                            countedFromStart(
                                    segment(Bound.Edge.PEERS, Position.ROW),
                                    segment(Bound.Edge.PEERS, edge(Bound.Edge.PARTITION, ZERO)));
                    };
            carried.add(rank);
            rankings.put(ranking, rank);
        }
        return requireNonNull(rankings.get(ranking));
    }

    private Expr countedFromStart(Expr here, Expr atStart) {
        return plus(minus(here, atStart), carriedRankOr(edge(Bound.Edge.PARTITION, ZERO), ONE));
    }

    private Expr rowNumberOfFirstPeer() {
        Expr firstPeer = edge(Bound.Edge.PEERS, ZERO);
        return carriedRankOr(firstPeer, minus(rank(Ranking.ROW_NUMBER), minus(Position.ROW, firstPeer)));
    }

    /** The next column of the first carry, if {@code row} is the chunk's first and there is a carry. */
    private Expr carriedRankOr(Expr row, Expr otherwise) {
        Expr carry = read(new Origin.Given(nextCarryColumn()), Primitive.INT, ZERO);
        return Expr.of(Conditional.COALESCE, Primitive.INT, onlyIf(equal(row, ZERO), carry), otherwise);
    }

    /** The index of the row at an offset from the current one, or null if its partition has none. */
    public Expr rowAt(Bound.Offset offset) {
        need(offset);
        Expr row = plus(Position.ROW, Constant.ofInt(offset.rows()));
        return onlyIf(within(row, edge(Bound.Edge.PARTITION, ZERO), edge(Bound.Edge.PARTITION, ONE)), row);
    }

    /**
     * A value at the row that comes some rows after the first of a frame, or null if the frame ends before it.
     *
     * @param valueAt gives the value at any row of a chunk
     */
    public Expr nth(WindowFrame frame, int skipped, UnaryOperator<Expr> valueAt) {
        need(frame);
        int ahead = frame.lower() instanceof Bound.Offset offset ? Math.max(offset.rows(), 0) : 0;
        need(new Bound.Offset((int) Math.min((long) ahead + skipped, Bound.LONGEST_OFFSET)));
        if (!(frame.lower() instanceof Bound.Edge edge)) {
            Expr row = plus(place(frame.lower(), 0), Constant.ofInt(skipped));
            return onlyIf(less(row, place(frame.upper(), 1)), valueAt.apply(row));
        }
        // The row may lie before the chunk, so its value is carried. The ranks tell how far back the frame begins.
        Expr passed = minus(rank(Ranking.ROW_NUMBER), edge == Bound.Edge.PEERS ? rank(Ranking.RANK) : ONE);
        Expr row = plus(minus(Position.ROW, passed), Constant.ofInt(skipped));
        Expr inChunk = valueAt.apply(onlyIf(less(Constant.ofInt(-1), row), row));
        Expr value = ifElse(less(row, ZERO), read(new Origin.Given(nextCarryColumn()), inChunk.type(), ZERO), inChunk);
        carried.add(onlyIf(Expr.test(Comparison.LESS_OR_EQUAL, row, Position.ROW), value));
        return onlyIf(less(row, place(frame.upper(), 1)), value);
    }

    /** The first row of the current row's frame at side 0, and the row after its last at side 1. */
    private Expr place(Bound bound, int side) {
        if (bound instanceof Bound.Offset offset) {
            return least(
                    greatest(
                            plus(Position.ROW, Constant.ofInt(offset.rows() + side)), edge(Bound.Edge.PARTITION, ZERO)),
                    edge(Bound.Edge.PARTITION, ONE));
        }
        return bound instanceof Bound.Range range
                ? read(new Origin.Places(new RangeEnd(range, side)), Primitive.INT, Position.ROW)
                : edge((Bound.Edge) bound, Constant.ofInt(side));
    }

    /** Combines some values over a frame, without checking a sum's bound. The results are null if the frame has no value. */
    List<Expr> fold(Combine combine, WindowFrame frame, List<Expr> values) {
        return states.computeIfAbsent(new Request(combine, frame, values), this::addFold);
    }

    private List<Expr> addFold(Request request) {
        need(request.frame());
        List<Integer> leaves = leaves(request.values());
        Fold fold = new Fold(request.combine(), request.frame(), leaves);
        Expr head = read(new Origin.Folded(folds.size(), 0), Primitive.INT, Position.ROW);
        Expr hasValue = Expr.test(Comparison.GREATER, head, ZERO);
        Expr belowHead = onlyIf(hasValue, minus(head, ONE));
        List<Expr> state = new ArrayList<>();
        if (fold.combine() instanceof Combine.Pick) {
            leaves.forEach(leaf ->
                    state.add(read(new Origin.Operand(leaf), operands.get(leaf).type(), belowHead)));
        } else if (fold.combine() instanceof Combine.BinnedSum) {
            state.add(belowHead);
        }
        for (int part = 0; part < fold.parts().size(); part++) {
            state.add(onlyIf(
                    hasValue,
                    read(new Origin.Folded(folds.size(), 1 + part), fold.parts().get(part), Position.ROW)));
        }
        folds.add(fold);
        carried.addAll(state);
        return state;
    }

    /** Adds an operand for each value. At the chunk's first or last row, a carry that is present replaces the value. */
    private List<Integer> leaves(List<Expr> values) {
        Expr lastRow = (Expr) Input.at(Primitive.INT, rangeColumn, TWO);
        Expr side = (Expr) Terms.ifElse(equal(Position.ROW, ZERO), ZERO, onlyIf(equal(Position.ROW, lastRow), ONE));
        Expr isCarried = Terms.isPresent(Input.at(values.get(0).type(), nextCarryColumn(), side));
        List<Integer> leaves = new ArrayList<>();
        for (Expr value : values) {
            Term carry = Input.at(value.type(), nextCarryColumn() + leaves.size(), side);
            leaves.add(operand((Expr) Terms.ifElse(isCarried, carry, value)));
        }
        return leaves;
    }

    /** The plan whose last select has these steps and outputs. */
    public WindowPlan plan(List<Step> steps, List<Output> outputs) {
        Origin range = new Origin.Given(rangeColumn);
        Step wanted =
                new Step.Keep(within(Position.ROW, read(range, Primitive.INT, ZERO), read(range, Primitive.INT, ONE)));
        List<ColumnType> chunk = new ArrayList<>(rowTypes);
        chunk.add(Primitive.INT);
        carried.forEach(column -> chunk.add(column.type()));
        List<ColumnType> withResults =
                Stream.concat(rowTypes.stream(), origins.values().stream()).toList();
        return new WindowPlan(
                new SelectPlan(chunk, List.of(), Output.allOf(operands)),
                keys,
                List.copyOf(ranges),
                folds,
                List.copyOf(origins.keySet()),
                new SelectPlan(
                        withResults,
                        Stream.concat(Stream.of(wanted), steps.stream()).toList(),
                        outputs),
                new SelectPlan(withResults, List.of(wanted), Output.allOf(carried)),
                !rankings.isEmpty(),
                reach);
    }

    private void need(WindowFrame frame) {
        for (int side = 0; side < 2; side++) {
            Bound bound = side == 0 ? frame.lower() : frame.upper();
            need(bound);
            if (bound instanceof Bound.Range range) {
                ranges.add(new RangeEnd(range, side));
            }
        }
    }

    private void need(Bound bound) {
        if (bound instanceof Bound.Offset offset) {
            reach = Math.max(reach, Math.abs(offset.rows()));
        } else if (bound instanceof Bound.Range range) {
            operand(range.key());
            operand(range.limit());
        } else {
            keys.computeIfAbsent(
                    (Bound.Edge) bound,
                    edge -> Stream.concat(
                                    partitionKeys.stream(),
                                    edge == Bound.Edge.PEERS ? orderKeys.stream() : Stream.empty())
                            .map(this::operand)
                            .toList());
        }
    }

    private int operand(Expr value) {
        if (!operands.contains(value)) {
            operands.add(value);
        }
        return operands.indexOf(value);
    }

    private int nextCarryColumn() {
        return rangeColumn + 1 + carried.size();
    }

    private Expr segment(Bound.Edge kind, Expr row) {
        need(kind);
        return read(new Origin.Numbers(kind), Primitive.INT, row);
    }

    /** The start of the current row's segment at side 0, and its end at side 1. */
    private Expr edge(Bound.Edge kind, Expr side) {
        return read(new Origin.Starts(kind), Primitive.INT, plus(segment(kind, Position.ROW), side));
    }

    private Expr read(Origin origin, ScalarType type, Expr index) {
        origins.putIfAbsent(origin, type);
        return (Expr) Input.at(type, rangeColumn + List.copyOf(origins.keySet()).indexOf(origin), index);
    }

    private static Expr within(Expr row, Expr start, Expr end) {
        return Expr.test(
                Logic.AND, Expr.test(Comparison.GREATER_OR_EQUAL, row, start), Expr.test(Comparison.LESS, row, end));
    }

    private static Expr onlyIf(Expr condition, Expr value) {
        return (Expr) Terms.onlyIf(condition, value);
    }
}
