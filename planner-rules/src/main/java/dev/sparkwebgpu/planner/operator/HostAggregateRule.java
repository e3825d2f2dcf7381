package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.runtime.aggregate.HostAggregateOperator;
import dev.sparkwebgpu.runtime.aggregate.PartialPercentile;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.node.HostAggregateExec;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/** The host's part of an aggregate.  */
public enum HostAggregateRule implements ProjectingRule {
    INSTANCE;

    @Override
    public boolean matches(SparkPlan operator) {
        return operator instanceof HostAggregateExec;
    }

    @Override
    public SparkPlan projectionFor(SparkPlan operator) {
        return ((HostAggregateExec) operator).projection();
    }

    @Override
    public Optional<String> obstacle(SparkPlan operator) {
        return StageTranslator.obstacle(((HostAggregateExec) operator).projection());
    }

    /** Spark has no such operator. The aggregate that it comes from is priced instead. */
    @Override
    public double pricePerRow(SparkPlan operator, RowWidth row) {
        return 0;
    }

    @Override
    public CompiledStage compile(FusedOperators operators) {
        HostAggregateExec aggregate = (HostAggregateExec) operators.top();
        ProjectExec projection = aggregate.projection();
        CompiledStage select = SelectRule.INSTANCE.compile(new FusedOperators(projection));
        List<ExprId> columns =
                Scala.list(projection.output()).stream().map(Attribute::exprId).toList();
        ProjectExec groups = (ProjectExec) aggregate.onHost().top();
        return new CompiledStage(
                select.input(),
                new HostAggregateOperator.Factory(
                        select.operator(),
                        Chains.typesOf(projection),
                        aggregate.hostInput().stream()
                                .map(column -> columns.indexOf(column.exprId()))
                                .toList(),
                        Replayer.of(Chains.over(groups, Chains.withSorts(withFastPercentiles(groups.child())))),
                        aggregate.functions()),
                select.hostExpressions());
    }

    private static SparkPlan withFastPercentiles(SparkPlan aggregate) {
        List<AggregateExpression> calls = Scala.list(((BaseAggregateExec) aggregate).aggregateExpressions());
        return Scala.copy(
                aggregate,
                Map.of(
                        "aggregateExpressions",
                        Scala.seq(
                                calls.stream().map(PartialPercentile::replacing).toList())));
    }
}
