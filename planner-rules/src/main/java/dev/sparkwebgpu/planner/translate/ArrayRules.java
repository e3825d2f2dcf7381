package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ONE;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.elementOrNull;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.equal;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.greatest;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifPresent;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.least;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.plus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.source;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.ArrayAppend;
import org.apache.spark.sql.catalyst.expressions.ArrayContains;
import org.apache.spark.sql.catalyst.expressions.ArrayInsert;
import org.apache.spark.sql.catalyst.expressions.ArrayJoin;
import org.apache.spark.sql.catalyst.expressions.ArrayMax;
import org.apache.spark.sql.catalyst.expressions.ArrayMin;
import org.apache.spark.sql.catalyst.expressions.ArrayPosition;
import org.apache.spark.sql.catalyst.expressions.ArrayRepeat;
import org.apache.spark.sql.catalyst.expressions.ArraysOverlap;
import org.apache.spark.sql.catalyst.expressions.ArraysZip;
import org.apache.spark.sql.catalyst.expressions.Flatten;
import org.apache.spark.sql.catalyst.expressions.Sequence;
import org.apache.spark.sql.catalyst.expressions.Slice;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegralType;

/**
 * The functions that search arrays, or make an array from others. No array is copied: an element reads its source
 * at a computed index.
 */
final class ArrayRules {
    // The sizes of as many such arrays as an expression can join still add up within an int.
    private static final int LONGEST_MADE = 1 << 20;
    static final List<FunctionRule<?>> ALL = Stream.<FunctionRule<?>>of(
                    FunctionRule.of(ArrayContains.class, "`array_contains`", ArrayRules::contains),
                    FunctionRule.of(ArraysOverlap.class, "`arrays_overlap`", (overlap, call) -> overlap(call))
                            // Spark compares those in two ways, by the size of the arrays and their type.
                            .onlyIf(
                                    overlap -> SparkTypes.scalar(overlap.elementType())
                                            .filter(type -> !ArithmeticRules.isFloat(type))
                                            .isPresent(),
                                    "its elements are nested, or floating-point numbers"),
                    FunctionRule.of(ArrayPosition.class, "`array_position`", (position, call) -> position(call)),
                    FunctionRule.of(ArrayMin.class, "`array_min`", (min, call) -> extreme(Comparison.LESS, call)),
                    FunctionRule.of(ArrayMax.class, "`array_max`", (max, call) -> extreme(Comparison.GREATER, call)),
                    FunctionRule.of(ArrayJoin.class, "`array_join`", (join, call) -> joined(call)),
                    FunctionRule.of(Flatten.class, "`flatten`", (flatten, call) -> flattened(call)),
                    FunctionRule.of(Slice.class, "`slice`", (slice, call) -> slice(call)),
                    FunctionRule.of(
                            ArrayInsert.class,
                            "`array_insert`, `array_append`, `array_prepend`",
                            (insert, call) -> inserted(insert.legacyNegativeIndex(), call)),
                    FunctionRule.of(ArrayAppend.class, "", (append, call) -> appended(call)),
                    FunctionRule.of(ArrayRepeat.class, "`array_repeat`", (repeat, call) -> repeated(call)),
                    FunctionRule.of(ArraysZip.class, "`arrays_zip`", (zip, call) -> zipped(call)),
                    FunctionRule.of(Sequence.class, "`sequence`", (sequence, call) -> sequence(call))
                            .onlyIf(ArrayRules::countsInUnits, "it is of timestamps, or of dates with a step"))
            .<FunctionRule<?>>map(rule -> rule.over(Operands.TRANSPARENT))
            .toList();

    private ArrayRules() {}

    private static Expr contains(ArrayContains contains, Call call) {
        Term.ListTerm list = source(call.term(0));
        UnaryOperator<Expr> isSought =
                index -> Comparisons.compare(Comparison.EQUAL, list.element().apply(index), call.term(1));
        return ifPresent(
                call.operands(),
                ((ArrayType) contains.left().dataType()).containsNull()
                        ? ArrayLoops.anyOrNull(list.size(), isSought)
                        : ArrayLoops.any(list.size(), isSought));
    }

    private static Expr position(Call call) {
        Term.ListTerm list = source(call.term(0));
        Expr found = Loops.firstIndex(
                list.size(),
                index -> Comparisons.compare(Comparison.EQUAL, list.element().apply(index), call.term(1)));
        return ifPresent(
                call.operands(),
                Conversion.toLong(Expr.of(Conditional.COALESCE, Primitive.INT, plus(found, ONE), ZERO)));
    }

    /** Nulls are skipped, and the first of equal elements stays. */
    private static Term extreme(Comparison better, Call call) {
        Term.ListTerm list = source(call.term(0));
        Expr best = Loops.fold(call.list(0).size(), Constant.of(Primitive.INT, null), (index, held) -> {
            Term element = list.element().apply(index);
            Expr replaces = Expr.test(
                    Logic.OR,
                    Expr.test(Logic.IS_NULL, held),
                    Comparisons.compare(better, element, list.element().apply(held)));
            return ifElse(Expr.test(Logic.AND, Terms.isPresent(element), replaces), index, held);
        });
        return Terms.onlyIf(Terms.isPresent(best), list.element().apply(Requirement.assumed(best)));
    }

    private static Expr overlap(Call call) {
        Term.ListTerm left = source(call.term(0));
        Term.ListTerm right = source(call.term(1));
        Expr shares = ArrayLoops.any(
                left.size(),
                one -> ArrayLoops.any(
                        right.size(),
                        other -> equal((Expr) left.element().apply(one), (Expr)
                                right.element().apply(other))));
        Expr unknown = Expr.test(
                Logic.AND,
                less(ZERO, least(left.size(), right.size())),
                Expr.test(Logic.OR, ArrayLoops.hasNull(left), ArrayLoops.hasNull(right)));
        return ifPresent(call.operands(), ArrayLoops.orNullIf(shares, unknown));
    }

    static Term reversed(Call call) {
        Term.ListTerm list = source(call.term(0));
        return new Term.ListTerm(
                list.type(), call.list(0).size(), index -> list.element().apply(minus(minus(list.size(), ONE), index)));
    }

    static Term.ListTerm concatenated(Call call) {
        List<Term.ListTerm> lists =
                call.operands().stream().map(Indexes::source).toList();
        List<Expr> starts = new ArrayList<>(List.of(ZERO));
        lists.forEach(list -> starts.add(plus(starts.get(starts.size() - 1), list.size())));
        return new Term.ListTerm(
                (ListOf) call.type(),
                Terms.after(call.operands(), starts.get(lists.size())),
                index -> Terms.caseWhen(
                        starts.subList(1, lists.size()).stream()
                                .map(end -> less(index, end))
                                .toList(),
                        IntStream.range(0, lists.size())
                                .mapToObj(part -> lists.get(part).element().apply(minus(index, starts.get(part))))
                                .toList()));
    }

    /** An element takes the sizes of the inner arrays off its index, until that falls inside one. */
    private static Term flattened(Call call) {
        Term.ListTerm lists = source(call.term(0));
        Function<Expr, Term.ListTerm> inner =
                index -> (Term.ListTerm) lists.element().apply(index);
        Expr most = Constant.ofInt(LONGEST_MADE);
        Expr total = Loops.fold(lists.size(), ZERO, (index, sum) -> {
            Expr more = plus(sum, inner.apply(index).size());
            return ifElse(less(most, more), most, more);
        });
        return new Term.ListTerm(
                (ListOf) call.type(), ifPresent(call.operands(), checked(total, isShort(total))), index -> {
                    List<Expr> place = Loops.foldUntilFound(
                            lists.size(), List.of(Constant.of(Primitive.INT, null), index), (part, values) -> {
                                Expr size = inner.apply(part).size();
                                Expr isInside = less(values.get(1), size);
                                return List.of(
                                        (Expr) Terms.onlyIf(isInside, part),
                                        ifElse(isInside, values.get(1), minus(values.get(1), size)));
                            });
                    return inner.apply(place.get(0)).element().apply(place.get(1));
                });
    }

    /** The texts of an array that are not null, with a separator between them, or null if there are none. */
    static Expr joined(Term.ListTerm texts, Expr separator) {
        return Loops.joined(
                texts.size(), index -> (Expr) source(texts).element().apply(index), separator);
    }

    private static Expr joined(Call call) {
        Term.ListTerm texts = call.list(0);
        Term.ListTerm replaced = call.operands().size() < 3
                ? texts
                : new Term.ListTerm(
                        texts.type(),
                        texts.size(),
                        index -> call.applyTo(
                                Conditional.COALESCE,
                                ErrorMode.LEGACY,
                                (Expr) texts.element().apply(index),
                                call.scalar(2)));
        return ifPresent(
                call.operands(),
                call.applyTo(Conditional.COALESCE, ErrorMode.LEGACY, joined(replaced, call.scalar(1)), Texts.EMPTY));
    }

    private static Term slice(Call call) {
        Term.ListTerm list = source(call.term(0));
        Expr position = call.scalar(1);
        Expr length = call.scalar(2);
        Expr start = plus(position, ifElse(less(position, ZERO), list.size(), Constant.ofInt(-1)));
        Expr size = ifElse(less(start, ZERO), ZERO, greatest(least(length, minus(list.size(), start)), ZERO));
        // Where the end overflows, Spark's generated code and its interpreter disagree.
        Expr isPlain = Expr.test(
                Logic.NOT,
                Expr.test(
                        Logic.OR,
                        equal(position, ZERO),
                        less(length, ZERO),
                        less(plus(greatest(start, ZERO), length), ZERO)));
        return new Term.ListTerm(
                (ListOf) call.type(),
                ifPresent(call.operands(), checked(size, isPlain)),
                index -> list.element().apply(plus(start, index)));
    }

    /** A position beyond either end pads the array with nulls. */
    /** Only Spark 3.5 keeps this function in a plan. It computes the item even for a null array. */
    private static Term appended(Call call) {
        Term.ListTerm longer = inserted(
                false, new Call(call.type(), List.of(call.term(0), Constant.ofInt(-1), call.term(1)), List.of()));
        return new Term.ListTerm(longer.type(), Terms.after(List.of(call.term(1)), longer.size()), longer.element());
    }

    private static Term.ListTerm inserted(boolean hasLegacyIndex, Call call) {
        Term.ListTerm list = source(call.term(0));
        Expr position = call.scalar(1);
        Expr fromEnd = hasLegacyIndex ? list.size() : plus(list.size(), ONE);
        Expr place = plus(position, ifElse(less(position, ZERO), fromEnd, Constant.ofInt(-1)));
        Expr padding = greatest(minus(ZERO, place), ZERO);
        Expr isPlain = Expr.test(
                Logic.AND,
                Expr.test(Logic.NOT, equal(position, ZERO)),
                less(Constant.ofInt(-LONGEST_MADE), position),
                isShort(position));
        Expr size = checked(plus(plus(greatest(list.size(), place), ONE), padding), isPlain);
        Term item = Requirement.assumed(call.term(2));
        return new Term.ListTerm(
                (ListOf) call.type(),
                ifPresent(call.operands().subList(0, 2), ArrayLoops.withFlagsOf(call.term(2), size)),
                index -> {
                    Expr unpadded = minus(index, padding);
                    Expr old = ifElse(less(unpadded, place), unpadded, minus(unpadded, ONE));
                    return Terms.ifElse(
                            equal(unpadded, place),
                            item,
                            Terms.onlyIf(less(Constant.ofInt(-1), old), elementOrNull(list, old)));
                });
    }

    private static Term repeated(Call call) {
        Expr size = checked(greatest(call.scalar(1), ZERO), isShort(call.scalar(1)));
        Term item = Requirement.assumed(call.term(0));
        return new Term.ListTerm((ListOf) call.type(), ArrayLoops.withFlagsOf(call.term(0), size), index -> item);
    }

    private static Term zipped(Call call) {
        Expr longest = greatest(call.operands().stream().map(Term::witness).toArray(Expr[]::new));
        return new Term.ListTerm(
                (ListOf) call.type(),
                ifPresent(call.operands(), longest),
                index -> Terms.struct(call.operands().stream()
                        .map(list -> elementOrNull(source(list), index))
                        .toList()));
    }

    private static boolean countsInUnits(Sequence sequence) {
        DataType type = sequence.start().dataType();
        return type instanceof IntegralType
                || (type instanceof DateType && sequence.stepOpt().isEmpty());
    }

    private static Term sequence(Call call) {
        ListOf type = (ListOf) call.type();
        ScalarType element = (ScalarType) type.element();
        ScalarType number = element == Primitive.DATE ? Primitive.INT : element;
        List<Expr> operands = call.scalars().stream()
                .map(operand -> Conversion.toLong(Conversion.retyped(operand, number)))
                .toList();
        Expr start = operands.get(0);
        Expr stop = operands.get(1);
        Expr falls = less(stop, start);
        Expr step = operands.size() > 2 ? operands.get(2) : ifElse(falls, ofLong(-1), ofLong(1));
        Expr distance = new Expr(Arithmetic.SUBTRACT, Primitive.LONG, ErrorMode.TRY, List.of(stop, start));
        Expr steps = ifElse(equal(start, stop), ofLong(0), (Expr) Terms.onlyIf(
                equal(falls, less(step, ofLong(0))), Expr.of(Arithmetic.QUOTIENT, Primitive.LONG, distance, step)));
        // The steps are null if they never reach the end, and negative if the division overflows.
        Expr isPlain = Expr.test(
                Logic.IS_SAME,
                Expr.test(Logic.AND, less(ofLong(-1), steps), less(steps, ofLong(LONGEST_MADE))),
                Constant.TRUE);
        Expr size = greatest(plus(Expr.of(Conversion.NUMERIC, Primitive.INT, steps), ONE), ZERO);
        return new Term.ListTerm(type, Terms.after(operands, ifPresent(operands, checked(size, isPlain))), index -> {
            Expr offset = Expr.of(Arithmetic.MULTIPLY, Primitive.LONG, step, Conversion.toLong(index));
            return Conversion.retyped(Expr.of(Conversion.NUMERIC, number, plus(start, offset)), element);
        });
    }

    private static Expr ofLong(long value) {
        return Constant.of(Primitive.LONG, Datum.of(value));
    }

    private static Expr isShort(Expr size) {
        return less(size, Constant.ofInt(LONGEST_MADE));
    }

    /** A size, for which the host answers or fails unless the operands are plain. */
    private static Expr checked(Expr size, Expr isPlain) {
        return ArrayLoops.doubtedUnless(isPlain, ifElse(isPlain, size, ZERO));
    }
}
