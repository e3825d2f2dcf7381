package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.TransposedInput;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to compute one output column.
 *
 * @param value a scalar's value, a list's size, or a struct's presence
 * @param transposed a faster way to a list's innermost elements, if there is one
 */
public record Output(
        ColumnType type,
        Expr value,
        List<Output> children,
        @Nullable TransposedInput transposed) implements Serializable {
    /**
     * Resolves a term of a row that has been through {@code fanOuts} fan-outs. A list's elements count as one more
     * fan-out.
     */
    public static Output of(Term term, int fanOuts) {
        List<Output> children = List.of();
        TransposedInput transposed = null;
        if (term instanceof Term.ListTerm list) {
            children = List.of(of(Requirement.assumed(list.element().apply(Position.of(fanOuts))), fanOuts + 1));
            transposed = list.transposed();
        } else if (term instanceof Term.StructTerm struct) {
            children = struct.fields().stream()
                    .map(field -> of(Terms.onlyIf(Terms.isPresent(struct), field), fanOuts))
                    .toList();
        }
        return new Output(term.type(), term.witness(), children, transposed);
    }

    /** Resolves terms of a row that has been through no fan-out. */
    public static List<Output> allOf(List<? extends Term> terms) {
        return terms.stream().map(term -> of(term, 0)).toList();
    }

    Output replace(Map<Expr, Expr> replacements) {
        return new Output(
                type,
                value.replace(replacements),
                children.stream().map(child -> child.replace(replacements)).toList(),
                transposed);
    }

    /** The expressions of this column and all below it. */
    public Stream<Expr> exprs() {
        return Stream.concat(Stream.of(value), children.stream().flatMap(Output::exprs));
    }
}
