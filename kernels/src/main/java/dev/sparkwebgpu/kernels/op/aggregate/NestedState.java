package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.loop.SortableBytes;
import dev.sparkwebgpu.kernels.op.select.Output;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A column of a group's states that is a list or a struct. Only groups have these, and windows do not. */
public sealed interface NestedState extends Serializable {
    /** What each row contributes. */
    Output input();

    /** The value of the row that the aggregate's only state picks. */
    record Picked(Output input) implements NestedState {}

    /**
     * The lists of a group's rows, end to end.
     *
     * @param identities a list with a flat value for each element, if only the first of equal elements is kept
     */
    record Collected(Output input, @Nullable Output identities) implements NestedState {
        /** {@code resolver} is {@link Output#of} for the rows in question. */
        public static Collected of(Term.ListTerm list, boolean distinct, Function<Term, Output> resolver) {
            ColumnType element = list.type().element();
            Term identities = new Term.ListTerm(
                    new ListOf(element instanceof ScalarType ? element : Primitive.BINARY),
                    list.size(),
                    index -> SortableBytes.orFlat(list.element().apply(index)));
            return new Collected(resolver.apply(list), distinct ? resolver.apply(identities) : null);
        }
    }

    /**
     * The distinct values of a group's rows in ascending order, each in a struct with how many values are at most that large.
     * Each row gives a list of structs, with a value and how often it occurs. A slice that counts past an int is flagged.
     */
    record Counted(Output input) implements NestedState {
        /** Turns a state's totals back into a count for each value. */
        public static Term.ListTerm countsOf(Term.ListTerm state) {
            return new Term.ListTerm(
                    state.type(),
                    state.size(),
                    index -> Terms.struct(List.of(
                            valueAt(state, index),
                            Indexes.minus(
                                    totalAt(state, index),
                                    Indexes.ifElse(
                                            Indexes.less(Indexes.ZERO, index),
                                            totalAt(state, Indexes.minus(index, Indexes.ONE)),
                                            Indexes.ZERO)))));
        }

        public static Expr valueAt(Term.ListTerm list, Expr index) {
            return (Expr)
                    ((Term.StructTerm) list.element().apply(index)).fields().get(0);
        }

        public static Expr totalAt(Term.ListTerm list, Expr index) {
            return (Expr)
                    ((Term.StructTerm) list.element().apply(index)).fields().get(1);
        }
    }

    /** A {@link Sketch}'s words. Each row gives a list of updates. */
    record Sketched(Output input, Sketch sketch) implements NestedState {}
}
