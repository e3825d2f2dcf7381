package dev.sparkwebgpu.runtime.task;

import java.io.Serializable;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What every GPU node counts. */
public record StageMetrics(SQLMetric outputRows, SQLMetric gpuBatches, SQLMetric replayedBatches)
        implements Serializable {
    public static StageMetrics create(SparkContext context) {
        return new StageMetrics(
                SQLMetrics.createMetric(context, "number of output rows"),
                SQLMetrics.createMetric(context, "batches on the GPU"),
                SQLMetrics.createMetric(context, "batches replayed by Spark"));
    }

    public scala.collection.immutable.Map<String, SQLMetric> byName() {
        return new scala.collection.immutable.Map.Map3<>(
                "numOutputRows", outputRows, "gpuBatches", gpuBatches, "replayedBatches", replayedBatches);
    }
}
