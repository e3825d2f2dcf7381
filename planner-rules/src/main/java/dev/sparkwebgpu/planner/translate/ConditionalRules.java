package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.KnownNullable;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.TryEval;

/** Expressions that give one of their operands. */
final class ConditionalRules {
    static final List<FunctionRule<?>> ALL = List.of(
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
            sameAsOperand(KnownFloatingPointNormalized.class),
            // These two expressions only change what happens after an error, and Spark replays any row that has an
            // error.
            sameAsOperand(TryEval.class),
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
