package dev.sparkwebgpu.kernels.expr.tensor;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.TransposedInput;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code tensor_transpose}, as lists that read their source at a computed index. */
public final class TransposeTerms {
    private TransposeTerms() {}

    public static Term.ListTerm flat(Term.ListTerm values, Term.ListTerm shapeArgument, List<Integer> permutation) {
        Shape shape = Shape.ofRank(shapeArgument, permutation.size());
        Expr size = Terms.after(List.of(values), (Expr) Terms.onlyIf(Terms.isPresent(shapeArgument), values.size()));
        return new Term.ListTerm(
                values.type(),
                Requirement.on(size, Shape.and(shape.isSound(), shape.fitsFlat(values))),
                index -> values.element()
                        .apply(new Expr(
                                new SourceIndex(permutation),
                                Primitive.INT,
                                ErrorMode.LEGACY,
                                Stream.concat(Stream.of(index), shape.sizes().stream())
                                        .toList())),
                inInput(values, shape, permutation));
    }

    public static Term.ListTerm nested(Term.ListTerm nested, List<Integer> permutation) {
        Shape shape = Shape.ofNested(nested);
        Term.ListTerm result = (Term.ListTerm) part(nested, shape, permutation, nested.type(), List.of());
        Expr size = Expr.of(Conditional.COALESCE, Primitive.INT, result.size(), Shape.ZERO);
        return new Term.ListTerm(
                result.type(),
                Requirement.on((Expr) Terms.onlyIf(Terms.isPresent(nested), size), shape.isSound()),
                result.element(),
                inInput(nested, shape, permutation));
    }

    /** The list or the element of the result at some leading coordinates. */
    private static Term part(
            Term.ListTerm nested, Shape shape, List<Integer> permutation, ColumnType type, List<Expr> coordinates) {
        if (type instanceof ListOf list) {
            return new Term.ListTerm(
                    list,
                    shape.sizes().get(permutation.get(coordinates.size())),
                    index -> part(
                            nested,
                            shape,
                            permutation,
                            list.element(),
                            Stream.concat(coordinates.stream(), Stream.of(index))
                                    .toList()));
        }
        return path(nested, axis -> coordinates.get(permutation.indexOf(axis))).get(permutation.size());
    }

    /** The size of each list on the way to an element, then that element. */
    private static List<Expr> path(Term tensor, IntFunction<Expr> coordinates) {
        List<Expr> path = new ArrayList<>();
        Term term = tensor;
        for (; term instanceof Term.ListTerm list; term = list.element().apply(coordinates.apply(path.size() - 1))) {
            path.add(list.size());
        }
        path.add(term.witness());
        return path;
    }

    /** Null unless the source is exactly a list of the input, and so has its elements side by side. */
    private static @Nullable TransposedInput inInput(Term.ListTerm source, Shape shape, List<Integer> permutation) {
        List<Expr> operands = source.size().arguments();
        if (source.size().operation() != Input.LIST_SIZE
                || Constant.intValue(operands.get(0)).isEmpty()) {
            return null;
        }
        int column = Constant.intValue(operands.get(0)).getAsInt();
        if (!path(source, ForAll::index)
                .equals(path(Input.at(source.type(), column, operands.get(1)), ForAll::index))) {
            return null;
        }
        List<Expr> first = path(source, axis -> Shape.ZERO);
        int depth = first.size() - 1;
        return new TransposedInput(column + depth, first.get(depth).arguments().get(1), shape.sizes(), permutation);
    }
}
