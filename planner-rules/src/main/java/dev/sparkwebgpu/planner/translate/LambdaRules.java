package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.ArrayAggregate;
import org.apache.spark.sql.catalyst.expressions.ArrayExists;
import org.apache.spark.sql.catalyst.expressions.ArrayFilter;
import org.apache.spark.sql.catalyst.expressions.ArrayForAll;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.ZipWith;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;

/** The functions that take a lambda. */
final class LambdaRules {
    static final List<FunctionRule<?>> ALL = Stream.<FunctionRule<?>>of(
                    FunctionRule.of(ArrayTransform.class, "`transform`", (transform, call) -> transformed(call)),
                    FunctionRule.of(
                            ArrayFilter.class,
                            "`filter`, `array_compact`",
                            (filter, call) -> ArrayLoops.filtered(
                                    (ListOf) call.type(), call.list(0), index -> (Expr) at(call, index))),
                    FunctionRule.of(
                                    ArrayAggregate.class,
                                    "`aggregate`, `reduce`",
                                    (aggregate, call) -> aggregated(call))
                            .onlyIf(
                                    aggregate -> hasFixedSize(aggregate.zero().dataType()),
                                    "its accumulator holds text, an array or a map"),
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

    /** A lambda of one argument, for a rule that builds on others. */
    static LambdaFunction lambda(DataType argument, UnaryOperator<Expression> body) {
        NamedLambdaVariable value =
                new NamedLambdaVariable("part", argument, true, NamedExpression.newExprId(), new AtomicReference<>());
        return new LambdaFunction(body.apply(value), Scala.seq(List.of(value)), false);
    }

    static Term transformed(Call call) {
        return ArrayLoops.eager((ListOf) call.type(), call.list(0).size(), index -> at(call, index));
    }

    /** The lambda's value for an element of the first operand, and its index. */
    private static Term at(Call call, Expr index) {
        return call.lambdas()
                .get(0)
                .apply(List.of(Indexes.source(call.term(0)).element().apply(index), index));
    }

    private static boolean hasFixedSize(DataType type) {
        return !SparkTypes.hasElements(type)
                && !type.existsRecursively(part -> part instanceof StringType || part instanceof BinaryType);
    }

    private static Term aggregated(Call call) {
        Term.ListTerm list = Indexes.source(call.term(0));
        ColumnType type = call.term(1).type();
        List<Expr> parts = Loops.fold(
                list.size(),
                KeyParts.of(call.term(1)),
                (index, held) -> KeyParts.of(call.lambdas()
                        .get(0)
                        .apply(List.of(
                                KeyParts.assembled(type, held.iterator()),
                                list.element().apply(index)))));
        // Spark fails in any turn, even if the result ignores the accumulator.
        Expr isPresent = Expr.test(
                Logic.AND, Terms.isPresent(call.term(0)), ArrayLoops.withFlagsOf(parts.get(0), Constant.TRUE));
        return Terms.onlyIf(
                isPresent, call.lambdas().get(1).apply(List.of(KeyParts.assembled(type, parts.iterator()))));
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
