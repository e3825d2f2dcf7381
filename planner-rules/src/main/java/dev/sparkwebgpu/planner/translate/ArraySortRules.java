package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ONE;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.equal;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.source;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.loop.IndexList;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.ArraySort;
import org.apache.spark.sql.catalyst.expressions.SortArray;

/** The functions that sort an array. Equal elements keep their order. */
final class ArraySortRules {
    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.of(SortArray.class, "`sort_array`", ArraySortRules::byValue)
                    .over(Operands.TRANSPARENT)
                    .taking(sort -> List.of(sort.base()))
                    .onlyIf(sort -> ascends(sort).isPresent(), "the direction is not a literal"),
            FunctionRule.of(ArraySort.class, "`array_sort`", (sort, call) -> byComparator(call))
                    .over(Operands.TRANSPARENT));

    private ArraySortRules() {}

    private static Optional<Boolean> ascends(SortArray sort) {
        return Literals.valueOf(sort.ascendingOrder(), Boolean.class);
    }

    private static Term byValue(SortArray sort, Call call) {
        Term.ListTerm list = source(call.term(0));
        boolean ascends = ascends(sort).orElseThrow();
        Term.ListTerm sorted = ArrayLoops.picked(
                (ListOf) call.type(),
                call.list(0),
                Loops.sortedIndexes(
                        list.size(),
                        (one, other) -> Comparisons.isLess(
                                list.element().apply(ascends ? one : other),
                                list.element().apply(ascends ? other : one))));
        if (!ascends || !ArithmeticRules.isFloat(list.type().element())) {
            return sorted;
        }
        // Spark's generated code may put -0.0 before 0.0, where its interpreter takes them for equal.
        Expr hasNegativeZero = ArrayLoops.any(
                list.size(),
                index -> ArithmeticRules.isNegativeZero((Expr) list.element().apply(index)));
        return doubtedIf(hasNegativeZero, sorted);
    }

    /** Any stable sort gives Spark's order only if the comparator is consistent, so that is checked for each pair. */
    private static Term byComparator(Call call) {
        Term.ListTerm list = source(call.term(0));
        BinaryOperator<Expr> compared = (one, other) -> (Expr) call.lambdas()
                .get(0)
                .apply(List.of(list.element().apply(one), list.element().apply(other)));
        Expr order = Loops.sortedIndexes(list.size(), (one, other) -> less(compared.apply(one, other), ZERO));
        BinaryOperator<Expr> inOrder =
                (one, other) -> compared.apply(IndexList.at(order, one), IndexList.at(order, other));
        // The ties of each element are a run of places just before its own, and are the ties of its neighbour too.
        List<Expr> checked = Loops.fold(list.size(), List.of(ZERO, ArrayLoops.FALSE), (place, values) -> {
            Expr ties = Expr.test(Logic.AND, less(ZERO, place), equal(inOrder.apply(minus(place, ONE), place), ZERO));
            Expr firstTie = Indexes.ifElse(ties, values.get(0), place);
            Expr isBroken = ArrayLoops.any(place, earlier -> {
                Expr forward = inOrder.apply(earlier, place);
                Expr backward = inOrder.apply(place, earlier);
                Expr holds = Indexes.ifElse(
                        less(earlier, firstTie),
                        Expr.test(Logic.AND, less(forward, ZERO), less(ZERO, backward)),
                        Expr.test(Logic.AND, equal(forward, ZERO), equal(backward, ZERO)));
                return Expr.test(Logic.NOT, Expr.test(Logic.IS_SAME, holds, Constant.TRUE));
            });
            return List.of(firstTie, Expr.test(Logic.OR, values.get(1), isBroken));
        });
        return doubtedIf(checked.get(1), ArrayLoops.picked((ListOf) call.type(), call.list(0), order));
    }

    private static Term doubtedIf(Expr condition, Term.ListTerm list) {
        return new Term.ListTerm(
                list.type(), ArrayLoops.doubtedUnless(Expr.test(Logic.NOT, condition), list.size()), list.element());
    }
}
