package dev.sparkwebgpu.kernels.expr.tensor;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The sizes of a tensor's axes in each row.
 *
 * @param isSound whether the argument that they were read from is a shape
 */
record Shape(List<Expr> sizes, Expr isSound) {
    static final Expr ZERO = Constant.ofInt(0);

    private static final Expr ONE = Constant.ofInt(1);

    /** Reads a list of integers that must have this length. */
    static Shape ofRank(Term.ListTerm list, int rank) {
        List<Expr> sizes =
                IntStream.range(0, rank).mapToObj(axis -> size(list, axis)).toList();
        return checked(sizes, equal(list.size(), Constant.ofInt(rank)));
    }

    /** Reads a list of integers that must not be empty or longer than this. Axes of size 1 make up for a short one. */
    static Shape ofRankUpTo(Term.ListTerm list, int mostRank) {
        int known = Constant.intValue(list.size()).orElse(0);
        if (known > 0 && known <= mostRank) {
            return ofRank(list, known);
        }
        List<Expr> sizes = IntStream.range(0, mostRank)
                .mapToObj(axis -> (Expr) Terms.ifElse(less(Constant.ofInt(axis), list.size()), size(list, axis), ONE))
                .toList();
        return checked(sizes, and(less(ZERO, list.size()), less(list.size(), Constant.ofInt(mostRank + 1))));
    }

    /** Measures nested lists along their first elements. All axes inside an empty one have size 0. */
    static Shape ofNested(Term.ListTerm nested) {
        List<Expr> sizes = new ArrayList<>(List.of(nested.size()));
        Term inner = nested.element().apply(ZERO);
        for (; inner instanceof Term.ListTerm list; inner = list.element().apply(ZERO)) {
            Expr size = (Expr) Terms.ifElse(less(ZERO, sizes.get(sizes.size() - 1)), list.size(), ZERO);
            sizes.add(Requirement.assumed(size));
        }
        return new Shape(sizes, hasSizes(nested, sizes, 0, false));
    }

    private static Shape checked(List<Expr> sizes, Expr hasRank) {
        Stream<Expr> natural = sizes.stream().map(size -> Expr.test(Comparison.GREATER_OR_EQUAL, size, ZERO));
        return new Shape(sizes, and(Stream.concat(Stream.of(hasRank), natural).toArray(Expr[]::new)));
    }

    private static Expr size(Term.ListTerm list, int axis) {
        Expr size = (Expr) list.element().apply(Constant.ofInt(axis));
        return size.type() == Primitive.INT
                ? size
                : new Expr(Conversion.NUMERIC, Primitive.INT, ErrorMode.TRY, List.of(size));
    }

    /** The elements along this many leading axes, or null if an int cannot count them. */
    Expr elements(int rank) {
        return sizes.subList(0, rank).stream()
                .reduce((product, size) ->
                        new Expr(Arithmetic.MULTIPLY, Primitive.INT, ErrorMode.TRY, List.of(product, size)))
                .orElseThrow();
    }

    /** Whether a flat list has one element for each of the tensor's. */
    Expr fitsFlat(Term.ListTerm list) {
        return equal(list.size(), elements(sizes.size()));
    }

    /** Whether each of some nested lists has the size of the axis at its depth. */
    Expr fitsNested(Term.ListTerm nested, boolean orIsNull) {
        return hasSizes(nested, sizes, 0, orIsNull);
    }

    private static Expr hasSizes(Term.ListTerm list, List<Expr> sizes, int depth, boolean orIsNull) {
        Expr fits = equal(list.size(), sizes.get(depth));
        if (list.type().element() instanceof ListOf) {
            fits = and(
                    fits,
                    ForAll.of(
                            depth,
                            list.size(),
                            index ->
                                    hasSizes((Term.ListTerm) list.element().apply(index), sizes, depth + 1, orIsNull)));
        }
        return orIsNull ? Expr.test(Logic.OR, Expr.test(Logic.IS_NULL, list.size()), fits) : fits;
    }

    static Expr and(Expr... conditions) {
        return Expr.test(Logic.AND, conditions);
    }

    static Expr equal(Expr left, Expr right) {
        return Expr.test(Comparison.EQUAL, left, right);
    }

    private static Expr less(Expr left, Expr right) {
        return Expr.test(Comparison.LESS, left, right);
    }
}
