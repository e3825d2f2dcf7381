package dev.sparkwebgpu.planner.translate;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.DivModLike;
import org.apache.spark.sql.catalyst.expressions.EquivalentExpressions;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.LeafExpression;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.internal.SQLConf;

/**
 * When Spark's generated code evaluates what. That decides which rows can raise an error, so a stage must do the same.
 */
public final class SparkEvaluationOrder {

    private SparkEvaluationOrder() {}

    /** Whether Spark's whole-stage code generation covers an operator. */
    public static boolean isWholeStage(SparkPlan plan) {
        SQLConf conf = SQLConf.get();
        return conf.wholeStageEnabled()
                && !conf.getConfString(SQLConf.CODEGEN_FACTORY_MODE().key()).equalsIgnoreCase("NO_CODEGEN")
                && plan instanceof CodegenSupport operator
                && operator.supportCodegen()
                && !plan.expressions().exists(expression -> expression.exists(SparkEvaluationOrder::isInterpreted))
                && !WholeStageCodegenExec.isTooManyFields(conf, plan.schema())
                && !plan.children().exists(child -> WholeStageCodegenExec.isTooManyFields(conf, child.schema()));
    }

    private static boolean isInterpreted(Expression expression) {
        return expression instanceof CodegenFallback && !(expression instanceof LeafExpression);
    }

    /** A filter's tests in the order in which they drop rows. Each test for null comes just before its first use. */
    public static List<Expression> testsInOrder(FilterExec filter) {
        if (!isWholeStage(filter)) {
            return List.of(filter.condition());
        }
        Map<Boolean, List<Expression>> byKind =
                Scala.list(filter.splitConjunctivePredicates(filter.condition())).stream()
                        .collect(Collectors.partitioningBy(
                                test -> test instanceof IsNotNull notNull && filter.isNullIntolerant(notNull.child())));
        List<Expression> nullTests = requireNonNull(byKind.get(true));
        Set<ExprId> untested = nullTests.stream()
                .flatMap(test -> Scala.list(test.references()).stream())
                .map(Attribute::exprId)
                .collect(Collectors.toCollection(HashSet::new));
        List<Expression> ordered = new ArrayList<>();
        for (Expression test : requireNonNull(byKind.get(false))) {
            Scala.list(test.references()).stream()
                    .filter(attribute -> untested.remove(attribute.exprId()))
                    .forEach(attribute -> ordered.add(new IsNotNull(attribute)));
            ordered.add(test);
        }
        nullTests.stream()
                .filter(test -> ordered.stream().noneMatch(test::semanticEquals))
                .forEach(ordered::add);
        return ordered;
    }

    /** Whether Spark evaluates a child whenever it evaluates the expression. False if that is not known. */
    static boolean alwaysEvaluates(Expression expression, int child) {
        if (expression instanceof BinaryOperator operator) {
            // A division begins with its divisor. AND and OR stop at a decided result, and the others at a null.
            boolean beginsAtRight = operator instanceof DivModLike || operator instanceof Pmod;
            return child == (beginsAtRight ? 1 : 0);
        }
        return child == 0
                && (expression instanceof UnaryExpression
                        || expression instanceof If
                        || expression instanceof Coalesce
                        || expression instanceof In);
    }

    /** The repeated subexpressions that can fail. Spark computes them first, for every row, even from inside a branch. */
    public static List<Expression> sharedFallible(SparkPlan plan) {
        boolean shares = plan instanceof ProjectExec
                || (plan instanceof FilterExec && (SparkVersion.FILTERS_SHARE_SUBEXPRESSIONS || !isWholeStage(plan)));
        return shares ? sharedFallible(Scala.list(plan.expressions())) : List.of();
    }

    /** The common subexpressions that can fail, among expressions that Spark evaluates together. */
    static List<Expression> sharedFallible(List<Expression> expressions) {
        SQLConf conf = SQLConf.get();
        if (!conf.subexpressionEliminationEnabled()) {
            return List.of();
        }
        EquivalentExpressions equivalents =
                new EquivalentExpressions(conf.subexpressionEliminationSkipForShotcutExpr());
        expressions.forEach(expression -> equivalents.addExprTree(expression, equivalents.addExprTree$default$2()));
        return Scala.list(equivalents.getCommonSubexpressions()).stream()
                .filter(Translator::mayFail)
                .toList();
    }
}
