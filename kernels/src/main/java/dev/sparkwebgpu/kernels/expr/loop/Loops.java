package dev.sparkwebgpu.kernels.expr.loop;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ONE;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.equal;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.plus;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Bitwise;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds {@link Loop}s. A size that is null counts as 0, and each body is a function of an index from 0. */
public final class Loops {
    // The level at which a body is tried, to find the loops inside it.
    private static final int TRIAL = Integer.SIZE - 1;

    /** Stands for the index of a loop that is still to be built. */
    public static final Expr ANY_INDEX = Variable.index(TRIAL);

    private Loops() {}

    /** The values after the last turn. {@code next} gives them from the index and the values so far. */
    public static List<Expr> fold(Expr size, List<Expr> starts, BiFunction<Expr, List<Expr>, List<Expr>> next) {
        return fold(size, starts, next, false);
    }

    public static Expr fold(Expr size, Expr start, BinaryOperator<Expr> next) {
        return fold(size, List.of(start), (index, values) -> List.of(next.apply(index, values.get(0))))
                .get(0);
    }

    /** A fold that ends once its first value is not null. */
    public static List<Expr> foldUntilFound(
            Expr size, List<Expr> starts, BiFunction<Expr, List<Expr>, List<Expr>> next) {
        return fold(size, starts, next, true);
    }

    /** The first index at which a test is true, or null. No later index counts. */
    public static Expr firstIndex(Expr size, UnaryOperator<Expr> test) {
        return foldUntilFound(
                        size,
                        List.of(Constant.of(Primitive.INT, null)),
                        (index, found) -> List.of((Expr) Terms.onlyIf(test.apply(index), index)))
                .get(0);
    }

    /** The number of indexes before the first at which a test is true, by a binary search. It must be true from there on. */
    public static Expr countBefore(Expr size, UnaryOperator<Expr> test) {
        return foldUntilFound(
                        Constant.ofInt(Integer.SIZE),
                        List.of(Constant.of(Primitive.INT, null), ZERO, size),
                        (turn, range) -> {
                            Expr low = range.get(1);
                            Expr high = range.get(2);
                            Expr middle = plus(low, Expr.of(Bitwise.SHIFT_RIGHT, Primitive.INT, minus(high, low), ONE));
                            // The last turn has nothing to test, and its middle may lie past the end, where memory is
                            // arbitrary.
                            Expr isReached = test.apply((Expr) Terms.onlyIf(less(low, high), middle));
                            return List.of(
                                    (Expr) Terms.onlyIf(equal(low, high), low),
                                    ifElse(isReached, low, plus(middle, ONE)),
                                    ifElse(isReached, middle, high));
                        })
                .get(0);
    }

    private static List<Expr> fold(
            Expr size, List<Expr> starts, BiFunction<Expr, List<Expr>, List<Expr>> next, boolean untilFound) {
        IntFunction<List<Expr>> body = level -> next.apply(
                Variable.index(level),
                IntStream.range(0, starts.size())
                        .mapToObj(value ->
                                Variable.of(level, 1 + value, starts.get(value).type()))
                        .toList());
        int level = levelOf(body.apply(TRIAL));
        List<Expr> operands = Stream.of(List.of(size), starts, body.apply(level))
                .flatMap(List::stream)
                .toList();
        return IntStream.range(0, starts.size())
                .mapToObj(value -> new Expr(
                        new Fold(level, untilFound, value), starts.get(value).type(), ErrorMode.LEGACY, operands))
                .toList();
    }

    /** The {@link IndexList} of the indexes at which a test is true. */
    public static Expr indexesWhere(Expr size, UnaryOperator<Expr> test) {
        int level = levelOf(List.of(test.apply(ANY_INDEX)));
        return Expr.of(new IndexList(level, false), Primitive.INT, size, test.apply(Variable.index(level)));
    }

    /** The {@link IndexList} of all indexes, in a stable order. */
    public static Expr sortedIndexes(Expr size, BinaryOperator<Expr> precedes) {
        IntFunction<Expr> body = level -> precedes.apply(Variable.index(level), Variable.of(level, 1, Primitive.INT));
        int level = levelOf(List.of(body.apply(TRIAL)));
        return Expr.of(new IndexList(level, true), Primitive.INT, size, body.apply(level));
    }

    /** The texts that are not null with a separator between them, or null if there are none. */
    public static Expr joined(Expr size, UnaryOperator<Expr> text, Expr separator) {
        int level = levelOf(List.of(text.apply(ANY_INDEX)));
        return Expr.of(new JoinedTexts(level), separator.type(), size, text.apply(Variable.index(level)), separator);
    }

    /** Joins some texts in one piece. A kernel has the code of {@code edit} once, however many they are. */
    public static Expr joined(List<Expr> texts, UnaryOperator<Expr> edit, Expr separator) {
        return joined(
                Constant.ofInt(texts.size()),
                index -> edit.apply((Expr) Terms.choose(index, List.copyOf(texts))),
                separator);
    }

    private static int levelOf(List<Expr> trial) {
        Set<Expr> parts = new HashSet<>();
        trial.forEach(value -> value.addPartsTo(parts));
        return parts.stream()
                .filter(part -> (part.loopsRead() & (1 << TRIAL)) != 0)
                .mapToInt(part -> part.operation() instanceof Loop inner ? inner.level() + 1 : 0)
                .max()
                .orElse(0);
    }
}
