package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;

/**
 * Spark plans a partial and a final aggregate even where the rows need no shuffle. The final one then only finds each group a
 * second time, so one aggregate takes the place of both.
 */
final class AdjacentAggregates {
    // Merging one buffer of these into an empty one changes nothing.
    private static final Set<Class<?>> MERGE_EXACTLY =
            Set.of(Count.class, Sum.class, Average.class, Min.class, Max.class);

    private AdjacentAggregates() {}

    static SparkPlan combined(SparkPlan operator) {
        if (!(operator instanceof HashAggregateExec last && last.child() instanceof HashAggregateExec first)
                || Reasons.of(first).isPresent()
                || !areHalves(first, last)) {
            return operator;
        }
        List<AggregateExpression> whole = Scala.list(first.aggregateExpressions()).stream()
                .map(call ->
                        call.copy(call.aggregateFunction(), Complete$.MODULE$, false, call.filter(), call.resultId()))
                .toList();
        SparkPlan both = Scala.copy(
                last,
                Map.of(
                        "groupingExpressions",
                        first.groupingExpressions(),
                        "aggregateExpressions",
                        Scala.seq(whole),
                        "initialInputBufferOffset",
                        0,
                        "child",
                        first.child()));
        return ChainPlanner.obstacle(both).isEmpty() ? both : operator;
    }

    private static boolean areHalves(HashAggregateExec first, HashAggregateExec last) {
        List<AggregateExpression> partial = Scala.list(first.aggregateExpressions());
        List<AggregateExpression> merging = Scala.list(last.aggregateExpressions());
        return first.groupingExpressions().nonEmpty()
                && !last.isStreaming()
                && new Aggregation(first).isPartial()
                && Scala.list(last.groupingExpressions())
                        .equals(Scala.list(first.groupingExpressions()).stream()
                                .map(NamedExpression::toAttribute)
                                .toList())
                && partial.stream()
                        .allMatch(call -> call.mode() instanceof Partial$
                                && !call.isDistinct()
                                && MERGE_EXACTLY.contains(
                                        call.aggregateFunction().getClass()))
                && merging.stream().allMatch(call -> call.mode() instanceof Final$)
                && partial.stream()
                        .map(AggregateExpression::resultId)
                        .toList()
                        .equals(merging.stream()
                                .map(AggregateExpression::resultId)
                                .toList())
                && !first.expressions().exists(tree -> tree.exists(PlanExpression.class::isInstance));
    }
}
