package dev.sparkwebgpu.kernels.op.join;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.AnyPosition;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Hashing;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The expressions that search one join's table for the current row. The table's columns and its index are input
 * columns, each of its own length. The index lists rows with equal keys at consecutive places, in the table's order.
 */
public final class Probe {
    // Not Spark's seed, 42: the keys of a shuffled partition agree in part of that hash, so it would spread them badly.
    private static final int SEED = 0x2545F491;
    // Loop variables are Positions, numbered above any fan-out's number.
    private static final int FIRST_VARIABLE = 1 << 20;

    private final Expr index;
    private final int variable;
    private final Expr first;
    private final Expr start;
    private final Expr count;

    /** {@code tableKeys} gives the keys of a row of the table. */
    public Probe(int indexColumn, int number, List<Expr> keys, Function<Expr, List<Expr>> tableKeys) {
        index = Constant.ofInt(indexColumn);
        variable = FIRST_VARIABLE + 2 * number;
        List<Expr> theirs = tableKeys.apply(Position.of(variable));
        Expr same = all(IntStream.range(0, keys.size())
                .mapToObj(key -> Expr.test(Comparison.EQUAL, keys.get(key), theirs.get(key))));
        first = Expr.of(
                new Find(variable),
                Primitive.INT,
                index,
                hash(keys),
                all(keys.stream().map(Terms::isPresent)),
                same);
        start = Expr.of(IndexPart.START, Primitive.INT, index, first);
        count = Expr.of(IndexPart.COUNT, Primitive.INT, index, first);
    }

    private Probe(Probe wider, Expr start, Expr count) {
        index = wider.index;
        variable = wider.variable;
        first = wider.first;
        this.start = start;
        this.count = count;
    }

    /** The matches from the first row at which one test is true, up to the first at which the other is. Each stays true from there on. */
    public Probe between(UnaryOperator<Expr> begins, UnaryOperator<Expr> ends) {
        Expr skipped = Loops.countBefore(count, place -> begins.apply(row(Indexes.plus(start, place))));
        Expr end = Loops.countBefore(count, place -> ends.apply(row(Indexes.plus(start, place))));
        return new Probe(
                this, Indexes.plus(start, skipped), Indexes.greatest(Indexes.minus(end, skipped), Indexes.ZERO));
    }

    static Expr hash(List<Expr> keys) {
        return Expr.of(
                Hashing.MURMUR3,
                Primitive.INT,
                Stream.concat(Stream.of(Constant.ofInt(SEED)), keys.stream()).toArray(Expr[]::new));
    }

    private static Expr all(Stream<Expr> tests) {
        return Expr.test(Logic.AND, tests.toArray(Expr[]::new));
    }

    /** The place of the first row with equal keys, or -1. */
    public Expr start() {
        return start;
    }

    /** The number of rows with equal keys. */
    public Expr count() {
        return count;
    }

    /** The row of the table at a place, or null for a negative one. */
    public Expr row(Expr place) {
        return Expr.of(IndexPart.ROW, Primitive.INT, index, place);
    }

    public Expr hasEqualKeys() {
        return Expr.test(Comparison.LESS, Constant.ofInt(-1), first);
    }

    /** Whether a condition is true for some row with equal keys. No row after the first such one is looked at. */
    public Expr anyRow(UnaryOperator<Expr> condition) {
        return Expr.test(
                new AnyPosition(variable + 1), start(), count(), condition.apply(row(Position.of(variable + 1))));
    }

    /** The value of NOT IN, with false for null. */
    public Expr isNotIn(Expr key) {
        Expr isAbsent = Expr.test(Logic.AND, Terms.isPresent(key), Expr.test(Logic.NOT, hasEqualKeys()));
        return Expr.test(
                Logic.AND,
                Expr.test(Logic.NOT, Expr.test(IndexPart.HAS_NULL_KEY, index)),
                Expr.test(Logic.OR, Expr.test(IndexPart.IS_EMPTY, index), isAbsent));
    }
}
