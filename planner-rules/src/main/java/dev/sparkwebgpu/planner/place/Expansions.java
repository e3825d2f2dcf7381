package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.planner.translate.GroupingSets;
import dev.sparkwebgpu.planner.translate.KeptRows;
import dev.sparkwebgpu.planner.translate.Sessions;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.MergingSessionsExec;
import org.apache.spark.sql.execution.aggregate.UpdatingSessionsExec;

/**
 * Replaces some of Spark's operators by others that suit stages better, such as one that no stage can hold by several that
 * stages can. Spark might run those more slowly than its own, so this comes after placement, and passes over what that has
 * left to Spark.
 */
final class Expansions {
    private Expansions() {}

    static SparkPlan of(SparkPlan plan) {
        if (FuseStages.isFinished(plan)) {
            return plan;
        }
        SparkPlan operator = plan.mapChildren(Expansions::of);
        if (Reasons.of(operator).isPresent()) {
            return operator;
        }
        Optional<TableJoin> join = TableJoin.of(operator).filter(TableJoin::keepsRowsOfBroadcast);
        if (join.isPresent()) {
            return OperatorRules.obstacle(operator)
                    .map(reason -> Reasons.leave(operator, reason))
                    .orElseGet(() -> KeptRows.split(join.get()));
        }
        if (!Aggregation.isCandidate(operator)) {
            return operator;
        }
        SparkPlan input = Chains.below(operator);
        return GroupingSets.finestFirst(operator)
                .filter(steps -> Reasons.of(input).isEmpty())
                .flatMap(Expansions::topIfAllFit)
                .orElseGet(() ->
                        AdjacentAggregates.combined(Chains.over(operator, withSessionsExpanded(input, operator))));
    }

    /** Sessions follow the placement of the sort beneath them and of the aggregate above. */
    private static SparkPlan withSessionsExpanded(SparkPlan input, SparkPlan aggregate) {
        if (input instanceof SortExec) {
            return Chains.over(input, withSessionsExpanded(Chains.below(input), aggregate));
        }
        if (!(input instanceof MergingSessionsExec || input instanceof UpdatingSessionsExec)) {
            return input;
        }
        SparkPlan sorted = Chains.below(input);
        return Sessions.expanded(input, aggregate)
                .filter(steps -> Reasons.of(sorted).isEmpty())
                .flatMap(Expansions::topIfAllFit)
                .orElse(input);
    }

    private static Optional<SparkPlan> topIfAllFit(List<SparkPlan> bottomUp) {
        return bottomUp.stream().allMatch(step -> ChainPlanner.obstacle(step).isEmpty())
                ? Optional.of(bottomUp.get(bottomUp.size() - 1))
                : Optional.empty();
    }
}
