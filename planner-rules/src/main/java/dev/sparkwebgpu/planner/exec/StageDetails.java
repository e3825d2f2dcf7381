package dev.sparkwebgpu.planner.exec;

import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.device.Timings.Phase;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What a stage counts besides its {@link StageMetrics}. */
record StageDetails(
        SQLMetric gpuDecodedRows,
        SQLMetric sparkDecodedRows,
        SQLMetric uploadedBytes,
        SQLMetric spilledBytes,
        Map<Phase, SQLMetric> times)
        implements Serializable {
    static StageDetails create(SparkContext context) {
        Map<Phase, SQLMetric> times = new EnumMap<>(Phase.class);
        for (Phase phase : Phase.values()) {
            times.put(phase, SQLMetrics.createNanoTimingMetric(context, phase.label() + " time", -1));
        }
        return new StageDetails(
                SQLMetrics.createMetric(context, "Parquet rows decoded on the GPU"),
                SQLMetrics.createMetric(context, "Parquet rows decoded by Spark"),
                SQLMetrics.createSizeMetric(context, "input sent to the GPU", -1),
                SQLMetrics.createSizeMetric(context, "spill size", -1),
                times);
    }

    void add(Timings timings) {
        times.forEach((phase, metric) -> metric.add(timings.nanos(phase)));
    }

    Map<String, SQLMetric> byName() {
        Map<String, SQLMetric> metrics = new HashMap<>(Map.of(
                "gpuDecodedRows", gpuDecodedRows,
                "sparkDecodedRows", sparkDecodedRows,
                "uploadedBytes", uploadedBytes,
                "spilledBytes", spilledBytes));
        times.forEach((phase, metric) -> metrics.put(phase.metricName(), metric));
        return metrics;
    }
}
