package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.loop.IndexList;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the functions of arrays and maps build from {@link Loops}. The host evaluates a row whose loops run too long. */
final class ArrayLoops {
    private static final WgslFunction DOUBTED_UNLESS =
            WgslFunction.of("$0").doubtIf(Flag.TOO_LONG, "!$1").mayFail();

    static final Expr FALSE = Constant.of(Primitive.BOOLEAN, Datum.of(0));

    private ArrayLoops() {}

    /** Whether a test is true at an index below a size, or null if the size is. No index after the first such one counts. */
    static Expr any(Expr size, UnaryOperator<Expr> test) {
        return Indexes.ifPresent(List.of(size), Terms.isPresent(Loops.firstIndex(size, test)));
    }

    /** SQL's OR of a test at all indexes: it is null if the test is never true, and is null somewhere. */
    static Expr anyOrNull(Expr size, UnaryOperator<Expr> test) {
        return orNullIf(any(size, test), any(size, index -> Expr.test(Logic.IS_NULL, test.apply(index))));
    }

    /** Returns {@code found}, with null for false where {@code unknown} is true. */
    static Expr orNullIf(Expr found, Expr unknown) {
        return Expr.test(Logic.OR, found, Expr.test(Logic.AND, unknown, Constant.of(Primitive.BOOLEAN, null)));
    }

    /**
     * A list whose size raises the errors and the doubts of every element. Spark computes them all, also those that
     * nothing reads, and the host answers only for a whole list.
     */
    static Term.ListTerm eager(ListOf type, Expr size, Function<Expr, Term> element) {
        UnaryOperator<Expr> flags = index -> withFlagsOf(element.apply(index), FALSE);
        Expr sample = flags.apply(Loops.ANY_INDEX);
        return new Term.ListTerm(
                type,
                sample.mayRaise() || Emitter.mayDoubt(sample)
                        ? Requirement.on(size, Expr.test(Logic.NOT, any(size, flags)))
                        : size,
                element);
    }

    /** The elements of a list at which a test is true. */
    static Term.ListTerm filtered(ListOf type, Term.ListTerm list, UnaryOperator<Expr> test) {
        return picked(type, list, Loops.indexesWhere(Indexes.source(list).size(), test));
    }

    /** The elements of a list at the indexes of an {@link IndexList}. */
    static Term.ListTerm picked(ListOf type, Term.ListTerm list, Expr indexes) {
        Expr assumed = Requirement.assumed(indexes);
        return new Term.ListTerm(
                type,
                Indexes.ifPresent(List.of(list), IndexList.size(indexes)),
                place -> Indexes.source(list).element().apply(IndexList.at(assumed, place)));
    }

    /** Whether a value is among the first of some others. A null equals a null. */
    static Expr isAmong(Term value, Expr count, Function<Expr, Term> others) {
        return any(count, index -> Comparisons.areSame(others.apply(index), value));
    }

    static Expr hasNull(Term.ListTerm list) {
        return any(
                list.size(),
                index -> Expr.test(Logic.IS_NULL, list.element().apply(index).witness()));
    }

    /** Returns a size, for which the host answers or fails if a condition is false. It is null if the condition is. */
    static Expr doubtedUnless(Expr condition, Expr size) {
        return Expr.of(DOUBTED_UNLESS, Primitive.INT, size, condition);
    }

    /** Returns {@code value}, with the errors and the doubts of computing a term. */
    static Expr withFlagsOf(Term term, Expr value) {
        return new Expr(
                Conditional.AFTER,
                value.type(),
                ErrorMode.LEGACY,
                Stream.concat(Stream.of(value), witnessesIn(term)).toList());
    }

    private static Stream<Expr> witnessesIn(Term term) {
        int fields = term instanceof Term.StructTerm struct ? struct.fields().size() : 0;
        return Stream.concat(
                Stream.of(term.witness()),
                IntStream.range(0, fields).boxed().flatMap(field -> witnessesIn(Terms.field(term, field))));
    }
}
