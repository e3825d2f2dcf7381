package dev.sparkwebgpu.benchmark;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.metric.SQLMetric;

/**
 * How many batches the GPU answered, and how many it handed back to Spark.
 *
 * @param hostExpressionRows the rows for which a stage had the CPU evaluate an expression
 */
public record BatchCounts(long gpu, long replayed, long hostExpressionRows) {
    public static BatchCounts of(Collection<SparkPlan> plans) {
        return new BatchCounts(
                sumMetric(plans, "gpuBatches"),
                sumMetric(plans, "replayedBatches"),
                sumMetric(plans, "hostExpressionRows"));
    }

    public static long sumMetric(Collection<SparkPlan> plans, String name) {
        return nodes(plans).stream()
                .filter(node -> node.metrics().contains(name))
                .map(node -> node.longMetric(name))
                .mapToLong(SQLMetric::value)
                .sum();
    }

    /** Each node of plans that have run, with their subqueries and adaptive stages. */
    static Collection<SparkPlan> nodes(Collection<SparkPlan> plans) {
        // By id, since a reused stage is met more than once.
        Map<Integer, SparkPlan> nodes = new HashMap<>();
        Deque<SparkPlan> pending = new ArrayDeque<>(plans);
        while (!pending.isEmpty()) {
            SparkPlan plan = pending.pop();
            nodes.put(plan.id(), plan);
            plan.children().foreach(pending::add);
            plan.subqueries().foreach(pending::add);
            if (plan instanceof AdaptiveSparkPlanExec adaptive) {
                pending.add(adaptive.executedPlan());
            } else if (plan instanceof QueryStageExec stage) {
                pending.add(stage.plan());
            }
        }
        return nodes.values();
    }
}
