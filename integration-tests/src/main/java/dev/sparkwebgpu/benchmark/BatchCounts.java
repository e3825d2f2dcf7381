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
import scala.jdk.javaapi.CollectionConverters;

/** How many batches the GPU answered, and how many it handed back to Spark. */
record BatchCounts(long gpu, long replayed) {
    static BatchCounts of(Collection<SparkPlan> plans) {
        return new BatchCounts(sumMetric(plans, "gpuBatches"), sumMetric(plans, "replayedBatches"));
    }

    /** Over plans that have run, with their subqueries and adaptive stages. */
    static long sumMetric(Collection<SparkPlan> plans, String name) {
        // By id, since a reused stage is met more than once.
        Map<Long, Long> values = new HashMap<>();
        Deque<SparkPlan> pending = new ArrayDeque<>(plans);
        while (!pending.isEmpty()) {
            SparkPlan plan = pending.pop();
            SQLMetric metric = CollectionConverters.asJava(plan.metrics()).get(name);
            if (metric != null) {
                values.put(metric.id(), metric.value());
            }
            pending.addAll(CollectionConverters.asJava(plan.children()));
            pending.addAll(CollectionConverters.asJava(plan.subqueries()));
            if (plan instanceof AdaptiveSparkPlanExec adaptive) {
                pending.add(adaptive.executedPlan());
            } else if (plan instanceof QueryStageExec stage) {
                pending.add(stage.plan());
            }
        }
        return values.values().stream().mapToLong(Long::longValue).sum();
    }
}
