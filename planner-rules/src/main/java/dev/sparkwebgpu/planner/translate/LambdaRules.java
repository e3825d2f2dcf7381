package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.ArrayExists;
import org.apache.spark.sql.catalyst.expressions.ArrayForAll;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.ZipWith;

/** The functions that take a lambda. */
final class LambdaRules {
    static final List<FunctionRule<?>> ALL = Stream.<FunctionRule<?>>of(
                    FunctionRule.of(ArrayTransform.class, "`transform`", (transform, call) -> transformed(call)),
                    FunctionRule.of(ZipWith.class, "`zip_with`", (zip, call) -> zipped(call)),
                    FunctionRule.of(
                            ArrayExists.class,
                            "`exists`",
                            (exists, call) -> any(
                                    call,
                                    index -> (Expr) at(call, index),
                                    exists.followThreeValuedLogic()
                                            && exists.function().nullable())),
                    FunctionRule.of(
                            ArrayForAll.class,
                            "`forall`",
                            (all, call) -> Expr.test(
                                    Logic.NOT,
                                    any(
                                            call,
                                            index -> Expr.test(Logic.NOT, (Expr) at(call, index)),
                                            all.function().nullable()))))
            .<FunctionRule<?>>map(rule -> rule.over(Operands.TRANSPARENT))
            .toList();

    private LambdaRules() {}

    static Term transformed(Call call) {
        return ArrayLoops.eager((ListOf) call.type(), call.list(0).size(), index -> at(call, index));
    }

    /** The lambda's value for an element of the first operand, and its index. */
    private static Term at(Call call, Expr index) {
        return call.lambdas()
                .get(0)
                .apply(List.of(Indexes.source(call.term(0)).element().apply(index), index));
    }

    private static Term zipped(Call call) {
        Expr size = Indexes.ifPresent(
                call.operands(),
                Indexes.greatest(call.list(0).size(), call.list(1).size()));
        return ArrayLoops.eager(
                (ListOf) call.type(),
                size,
                index -> call.lambdas()
                        .get(0)
                        .apply(call.operands().stream()
                                .map(list -> Indexes.elementOrNull(Indexes.source(list), index))
                                .toList()));
    }

    private static Expr any(Call call, UnaryOperator<Expr> test, boolean countsNulls) {
        return countsNulls
                ? ArrayLoops.anyOrNull(call.list(0).size(), test)
                : ArrayLoops.any(call.list(0).size(), test);
    }
}
