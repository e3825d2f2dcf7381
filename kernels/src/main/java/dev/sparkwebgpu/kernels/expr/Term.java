package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.StructOf;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value of any type, for one row. Lists and structs exist only as terms, while a plan is built. Every operation on
 * them reduces to scalar expressions, which are all that a kernel sees.
 */
public sealed interface Term permits Expr, Term.ListTerm, Term.StructTerm {
    ColumnType type();

    /** A scalar that is null exactly when this term is, and that raises the flags of computing this term. */
    Expr witness();

    /**
     * A list.
     *
     * @param element gives the element at a 0-based index; at any other index its value is arbitrary but safe to use
     * @param transposed a faster way to all the elements, if there is one
     */
    record ListTerm(
            ListOf type,
            Expr size,
            Function<Expr, Term> element,
            @Nullable TransposedInput transposed) implements Term {
        public ListTerm(ListOf type, Expr size, Function<Expr, Term> element) {
            this(type, size, element, null);
        }

        @Override
        public Expr witness() {
            return size;
        }
    }

    /** A struct. When it is null, its fields are arbitrary but safe to use. */
    record StructTerm(StructOf type, Expr witness, List<Term> fields) implements Term {}
}
