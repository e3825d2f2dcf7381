package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.translate.SparkEvaluationOrder;
import dev.sparkwebgpu.planner.translate.Translator;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.BaseLimitExec;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import scala.collection.immutable.Seq;

/**
 * The columns that the operators above some point in a plan evaluate for every row.
 *
 * <p>Spark's generated code defers a projection until its value is used, so a row that a later filter or join drops
 * raises no error. A GPU stage evaluates all of its input and output columns, so it may begin or end only where that
 * raises no extra error.
 */
record AlwaysEvaluatedColumns(Predicate<ExprId> covers) {
    static final AlwaysEvaluatedColumns ALL = new AlwaysEvaluatedColumns(id -> true);

    /** Given that this set applies to an operator's output, returns the set that applies to the operator's children. */
    AlwaysEvaluatedColumns below(SparkPlan operator) {
        if (readsWholeRows(operator)) {
            return ALL;
        }
        if (operator instanceof BaseLimitExec) {
            // A limit changes nothing, because a replay raises an error only when the failing row is requested.
            return this;
        }
        Set<ExprId> ids = usedInputs(operator);
        if (operator instanceof ProjectExec project) {
            for (NamedExpression column : Scala.list(project.projectList())) {
                Object value = column instanceof Alias alias ? alias.child() : column;
                if (value instanceof Attribute attribute && covers.test(column.exprId())) {
                    ids.add(attribute.exprId());
                }
            }
        }
        return new AlwaysEvaluatedColumns(ids::contains);
    }

    /** The output columns of an operator that can raise an error and that Spark would evaluate for only some rows. */
    Set<ExprId> skippable(SparkPlan operator) {
        if (ALL.equals(this)) {
            return Set.of();
        }
        return deferredErrorColumns(operator).stream().filter(covers.negate()).collect(Collectors.toSet());
    }

    private static Set<ExprId> deferredErrorColumns(SparkPlan operator) {
        if (readsWholeRows(operator)) {
            return Set.of();
        }
        Set<ExprId> inherited = new HashSet<>();
        Scala.list(operator.children()).forEach(child -> inherited.addAll(deferredErrorColumns(child)));
        inherited.removeAll(usedInputs(operator));
        if (operator instanceof ProjectExec project) {
            return fallible(project.projectList(), inherited);
        }
        if (operator instanceof BaseAggregateExec aggregate) {
            return fallible(aggregate.resultExpressions(), Set.of());
        }
        Set<ExprId> output = ids(operator.outputSet());
        if (!(operator instanceof ExpandExec && operator.expressions().exists(Translator::mayFail))) {
            output.retainAll(inherited);
        }
        return output;
    }

    private static Set<ExprId> fallible(Seq<NamedExpression> columns, Set<ExprId> inherited) {
        return Scala.list(columns).stream()
                .filter(column -> Translator.mayFail((Expression) column)
                        || !Collections.disjoint(ids(((Expression) column).references()), inherited))
                .map(NamedExpression::exprId)
                .collect(Collectors.toSet());
    }

    private static boolean readsWholeRows(SparkPlan operator) {
        return operator instanceof SortExec
                || ShuffledJoins.wasMerged(operator)
                || !SparkEvaluationOrder.isWholeStage(operator);
    }

    private static Set<ExprId> usedInputs(SparkPlan operator) {
        // A filter defers its inputs too. Only its first test is evaluated for every row.
        return ids(
                operator instanceof FilterExec filter
                        ? SparkEvaluationOrder.testsInOrder(filter).get(0).references()
                        : ((CodegenSupport) operator).usedInputs());
    }

    static Set<ExprId> ids(AttributeSet attributes) {
        return Scala.list(attributes).stream().map(Attribute::exprId).collect(Collectors.toCollection(HashSet::new));
    }
}
