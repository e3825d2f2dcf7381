package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifPresent;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.source;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.ArrayDistinct;
import org.apache.spark.sql.catalyst.expressions.ArrayExcept;
import org.apache.spark.sql.catalyst.expressions.ArrayIntersect;
import org.apache.spark.sql.catalyst.expressions.ArrayRemove;
import org.apache.spark.sql.catalyst.expressions.ArrayUnion;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** The functions that keep some of an array's elements, by what they equal. The first of equal elements stays. */
final class ArraySetRules {
    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.of(ArrayRemove.class, "`array_remove`", (remove, call) -> without(call))
                    .over(Operands.TRANSPARENT),
            ofSets(
                    ArrayDistinct.class,
                    "`array_distinct`",
                    call -> distinct(call, call.list(0), element -> Constant.TRUE)),
            ofSets(
                    ArrayUnion.class,
                    "`array_union`",
                    call -> distinct(call, ArrayRules.concatenated(call), element -> Constant.TRUE)),
            ofSets(
                    ArrayIntersect.class,
                    "`array_intersect`",
                    call -> distinct(call, call.list(0), element -> isInSecond(element, call))),
            ofSets(
                    ArrayExcept.class,
                    "`array_except`",
                    call -> distinct(call, call.list(0), element -> Expr.test(Logic.NOT, isInSecond(element, call)))));

    private ArraySetRules() {}

    /** Whether the two zeros are one element of a set depends on the version of Spark, and on the type around them. */
    private static <E extends Expression> FunctionRule<E> ofSets(
            Class<E> type, String written, Function<Call, Term> translator) {
        return FunctionRule.<E>of(type, written, (function, call) -> translator.apply(call))
                .over(Operands.TRANSPARENT)
                .onlyIf(
                        function -> !SparkTypes.hasFloat(function.dataType()),
                        "its elements hold floating-point numbers");
    }

    private static Term without(Call call) {
        Term.ListTerm list = source(call.term(0));
        return nullWithAnyOperand(
                call,
                ArrayLoops.filtered(
                        (ListOf) call.type(),
                        call.list(0),
                        index -> Expr.test(
                                Logic.NOT, Comparisons.areSame(list.element().apply(index), call.term(1)))));
    }

    private static Term distinct(Call call, Term.ListTerm list, Function<Term, Expr> keeps) {
        Function<Expr, Term> element = source(list).element();
        return nullWithAnyOperand(
                call,
                ArrayLoops.filtered(
                        (ListOf) call.type(),
                        list,
                        index -> Expr.test(
                                Logic.AND,
                                keeps.apply(element.apply(index)),
                                Expr.test(Logic.NOT, ArrayLoops.isAmong(element.apply(index), index, element)))));
    }

    private static Expr isInSecond(Term element, Call call) {
        Term.ListTerm second = source(call.term(1));
        return ArrayLoops.isAmong(element, second.size(), second.element());
    }

    private static Term nullWithAnyOperand(Call call, Term.ListTerm list) {
        return new Term.ListTerm(list.type(), ifPresent(call.operands(), list.size()), list.element());
    }
}
