package dev.sparkwebgpu.benchmark;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.execution.SparkPlan;

/** Finds where the time of a run goes, while it is open. */
final class TimeProfile extends SparkListener implements AutoCloseable {
    private static final double NANOS = 1e9;
    private static final double MILLIS = 1e3;

    // The job runs without the plugin too, so it knows these metrics only by name.
    private static final List<List<String>> PHASES = List.of(
            List.of("Read", "readTime"),
            List.of("Decompress", "decompressTime"),
            List.of("Memory wait", "memoryWaitTime"),
            List.of("Upload", "uploadTime"),
            List.of("Kernel", "kernelTime"),
            List.of("Read-back", "readBackTime"),
            List.of("Compile", "compileTime"),
            List.of("Host expressions", "hostExpressionTime"));

    private final SparkContext context;
    private long taskMillis;
    private long taskCpuNanos;
    private long jobMillis;
    private int runningJobs;

    TimeProfile(SparkContext context) {
        this.context = context;
        context.addSparkListener(this);
    }

    @Override
    public synchronized void onJobStart(SparkListenerJobStart job) {
        jobMillis -= runningJobs++ == 0 ? job.time() : 0;
    }

    @Override
    public synchronized void onJobEnd(SparkListenerJobEnd job) {
        if (runningJobs > 0) {
            jobMillis += --runningJobs == 0 ? job.time() : 0;
        }
    }

    @Override
    public synchronized void onTaskEnd(SparkListenerTaskEnd task) {
        taskMillis += task.taskInfo().duration();
        taskCpuNanos += task.taskMetrics() == null ? 0 : task.taskMetrics().executorCpuTime();
    }

    synchronized long taskCpuNanos() {
        return taskCpuNanos;
    }

    /** Seconds by phase, in the order of a table. Spark's listeners must have caught up. */
    synchronized Map<String, Double> seconds(List<SparkPlan> plans, double wallSeconds) {
        Map<String, Double> seconds = new LinkedHashMap<>();
        PHASES.forEach(phase -> seconds.put(phase.get(0), BatchCounts.sumMetric(plans, phase.get(1)) / NANOS));
        double ours = seconds.values().stream().mapToDouble(Double::doubleValue).sum();
        seconds.put("Spark, in tasks", Math.max(taskMillis / MILLIS - ours, 0));
        seconds.put(
                "Spark, between jobs",
                Math.max(wallSeconds - (runningJobs == 0 ? jobMillis / MILLIS : wallSeconds), 0));
        return seconds;
    }

    @Override
    public void close() {
        context.removeSparkListener(this);
    }
}
