package dev.sparkwebgpu.runtime.task;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.device.Timings.Phase;
import dev.sparkwebgpu.runtime.replay.ReplayCause;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** The metrics that only a stage has, besides the {@link StageMetrics} of every GPU node. */
public record StageDetails(
        SQLMetric gpuDecodedRows,
        SQLMetric sparkDecodedRows,
        SQLMetric gpuEncodedRows,
        SQLMetric hostExpressionRows,
        SQLMetric uploadedBytes,
        SQLMetric otherUploadedBytes,
        SQLMetric readBackBytes,
        SQLMetric spilledBytes,
        Map<ReplayCause, SQLMetric> replays,
        Map<Phase, SQLMetric> times)
        implements Serializable {
    public static StageDetails create(SparkContext context) {
        Map<Phase, SQLMetric> times = new EnumMap<>(Phase.class);
        for (Phase phase : Phase.values()) {
            times.put(phase, SQLMetrics.createNanoTimingMetric(context, phase.label() + " time", -1));
        }
        Map<ReplayCause, SQLMetric> replays = new EnumMap<>(ReplayCause.class);
        for (ReplayCause cause : ReplayCause.values()) {
            replays.put(cause, SQLMetrics.createMetric(context, cause.label()));
        }
        return new StageDetails(
                SQLMetrics.createMetric(context, "rows of files decoded on the GPU"),
                SQLMetrics.createMetric(context, "rows of files decoded by Spark"),
                SQLMetrics.createMetric(context, "rows of files encoded on the GPU"),
                SQLMetrics.createMetric(context, "expression rows evaluated on the CPU"),
                SQLMetrics.createSizeMetric(context, "input sent to the GPU", -1),
                SQLMetrics.createSizeMetric(context, "other data sent to the GPU", -1),
                SQLMetrics.createSizeMetric(context, "output read from the GPU", -1),
                SQLMetrics.createSizeMetric(context, "spill size", -1),
                replays,
                times);
    }

    void count(ReplayCause cause) {
        requireNonNull(replays.get(cause)).add(1);
    }

    void add(Timings timings) {
        times.forEach((phase, metric) -> metric.add(timings.nanos(phase)));
    }

    public Map<String, SQLMetric> byName() {
        Map<String, SQLMetric> metrics = new LinkedHashMap<>();
        replays.forEach((cause, metric) -> metrics.put(cause.metricName(), metric));
        metrics.put("hostExpressionRows", hostExpressionRows);
        metrics.put("gpuDecodedRows", gpuDecodedRows);
        metrics.put("sparkDecodedRows", sparkDecodedRows);
        metrics.put("gpuEncodedRows", gpuEncodedRows);
        metrics.put("uploadedBytes", uploadedBytes);
        metrics.put("otherUploadedBytes", otherUploadedBytes);
        metrics.put("readBackBytes", readBackBytes);
        metrics.put("spilledBytes", spilledBytes);
        times.forEach((phase, metric) -> metrics.put(phase.metricName(), metric));
        return metrics;
    }
}
