package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.Failure;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Elt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.KnownNotContainsNull;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.KnownNullable;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.RaiseError;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnBase64;
import org.apache.spark.sql.catalyst.expressions.Unhex;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;

/** Expressions that give one of their operands. */
final class ConditionalRules {
    private static final WgslFunction REQUIRE = WgslFunction.of("$0").errorIf("!$0");
    private static final WgslFunction FROM_ONE_UP_TO = WgslFunction.of("$0").invalidIf("$0 < 1 || $0 > $1");

    static final List<FunctionRule<?>> ALL = List.of(
            // Spark replays the batch, and so computes the message.
            FunctionRule.of(
                            RaiseError.class,
                            "`raise_error`, `assert_true`",
                            (raise, call) -> Failure.always(call.type()))
                    .over(Operands.ANY)
                    .taking(raise -> List.of()),
            FunctionRule.of(
                            If.class,
                            "`IF`, `nullif`, `nvl2`",
                            (choice, call) -> Terms.ifElse(call.scalar(0), call.term(1), call.term(2)))
                    .over(Operands.ANY),
            FunctionRule.of(CaseWhen.class, "`CASE`", (choice, call) -> caseWhen(call))
                    .over(Operands.ANY),
            FunctionRule.of(Coalesce.class, "`coalesce`, `nvl`", (choice, call) -> coalesce(call))
                    .over(Operands.ANY),
            FunctionRule.plain(Least.class, "`least`", Conditional.LEAST),
            FunctionRule.plain(Greatest.class, "`greatest`", Conditional.GREATEST),
            sameAsOperand(KnownNotNull.class),
            sameAsOperand(KnownNullable.class),
            sameAsOperand(KnownNotContainsNull.class),
            sameAsOperand(KnownFloatingPointNormalized.class),
            FunctionRule.of(Elt.class, "`elt`", ConditionalRules::numbered),
            FunctionRule.of(
                            AssertNotNull.class,
                            "",
                            (assertion, call) ->
                                    Terms.onlyIf(Expr.test(REQUIRE, Terms.isPresent(call.term(0))), call.term(0)))
                    .over(Operands.ANY),
            FunctionRule.of(TryEval.class, "", ConditionalRules::attempted).over(Operands.ANY),
            // This only changes the error, and Spark replays any row that has one.
            sameAsOperand(CheckOverflowInTableInsert.class));

    private ConditionalRules() {}

    private static Term caseWhen(Call call) {
        int arms = call.operands().size() / 2;
        List<Expr> conditions = new ArrayList<>();
        List<Term> values = new ArrayList<>();
        for (int arm = 0; arm < arms; arm++) {
            conditions.add(call.scalar(2 * arm));
            values.add(call.term(2 * arm + 1));
        }
        values.add(call.operands().size() > 2 * arms ? call.term(2 * arms) : Terms.nullOf(call.type()));
        return Terms.caseWhen(conditions, values);
    }

    private static Term numbered(Elt elt, Call call) {
        int count = call.operands().size() - 1;
        Expr number = new Expr(
                FROM_ONE_UP_TO,
                Primitive.INT,
                Call.ansiIf(elt.failOnError()),
                List.of(call.scalar(0), Constant.ofInt(count)));
        List<Expr> conditions = IntStream.rangeClosed(1, count)
                .mapToObj(each -> Expr.test(Comparison.EQUAL, number, Constant.ofInt(each)))
                .toList();
        List<Term> values = new ArrayList<>(call.operands().subList(1, count + 1));
        values.add(Terms.nullOf(call.type()));
        return Terms.caseWhen(conditions, values);
    }

    /** A decoder knows exactly when it fails, so it can give the null itself. Spark replays any other error. */
    private static Term attempted(TryEval attempt, Call call) {
        if (attempt.child() instanceof Unhex || attempt.child() instanceof UnBase64) {
            Expr decoded = call.scalar(0);
            return new Expr(decoded.operation(), decoded.type(), ErrorMode.TRY, decoded.arguments());
        }
        return call.term(0);
    }

    private static Term coalesce(Call call) {
        if (call.type() instanceof ScalarType) {
            return call.apply(Conditional.COALESCE);
        }
        List<Term> values = call.operands();
        return Terms.caseWhen(
                values.stream().limit(values.size() - 1L).map(Terms::isPresent).toList(), values);
    }

    private static <E extends Expression> FunctionRule<E> sameAsOperand(Class<E> type) {
        return FunctionRule.<E>of(type, "", (wrapper, call) -> call.term(0)).over(Operands.ANY);
    }
}
