package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Replaces the range shuffle of a small global sort by a sort in one task. Spark would run one job to sample the rows
 * and another to shuffle them, and adaptive execution would then coalesce the ranges into one.
 */
final class SmallSorts {
    private SmallSorts() {}

    static SparkPlan withoutShuffles(SparkPlan plan) {
        return plan.transformUp(Scala.everywhere(node -> node instanceof SortExec sort
                        && sort.global()
                        && sort.child() instanceof ShuffleExchangeExec exchange
                        && exchange.outputPartitioning() instanceof RangePartitioning
                        && exchange.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$
                        && OrderSensitiveOperators.reason(exchange).isEmpty()
                        && fitsOnePartition(exchange.child())
                ? Chains.over(sort, new CoalesceExec(1, exchange.child()))
                : node));
    }

    private static boolean fitsOnePartition(SparkPlan plan) {
        if (plan instanceof ProjectExec
                || plan instanceof FilterExec
                || plan instanceof SortExec
                || Aggregation.isCandidate(plan)) {
            return plan.expressions().forall(Expression::deterministic) && fitsOnePartition(Chains.below(plan));
        }
        SQLConf conf = plan.conf();
        long leastPartition = Math.min((Long) conf.getConf(SQLConf.COALESCE_PARTITIONS_MIN_PARTITION_SIZE()), (Long)
                conf.getConf(SQLConf.ADVISORY_PARTITION_SIZE_IN_BYTES()));
        return plan instanceof ShuffleQueryStageExec stage
                && stage.shuffle() instanceof WebGpuExchangeExec
                && stage.isMaterialized()
                && conf.coalesceShufflePartitionsEnabled()
                && stage.getRuntimeStatistics().sizeInBytes().longValue() <= leastPartition;
    }
}
