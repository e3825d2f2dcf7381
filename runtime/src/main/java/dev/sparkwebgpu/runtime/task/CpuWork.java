package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.runtime.env.CpuCounters;
import dev.sparkwebgpu.runtime.replay.ReplayCause;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the work that one task's stage does on the CPU, and warns if that takes most of the stage's time. */
final class CpuWork {
    private static final Logger LOG = LoggerFactory.getLogger(CpuWork.class);
    // Shorter tasks are not worth a user's attention.
    private static final Duration LEAST_TIME = Duration.ofSeconds(1);
    private static final int MOST_WARNINGS = 100;
    private static final Set<Long> WARNED_STAGES = ConcurrentHashMap.newKeySet();

    private final StageWork work;
    private final long start = System.nanoTime();
    private final Set<String> hostCauses = new LinkedHashSet<>();
    private final Set<String> replayCauses = new LinkedHashSet<>();
    private OptionalLong replayStart = OptionalLong.empty();
    private long replayNanos;

    CpuWork(StageWork work) {
        this.work = work;
    }

    void countHostRows(int rows, String cause) {
        work.details().hostExpressionRows().add(rows);
        CpuCounters.HOST_EXPRESSION_ROWS.inc(rows);
        hostCauses.add(cause);
    }

    /** A replay's rows are computed as they are read, so its time runs until {@link #endReplay}. */
    void beginReplay(ReplayCause kind, String cause) {
        work.metrics().replayedBatches().add(1);
        work.details().count(kind);
        CpuCounters.REPLAYED_BATCHES.inc();
        replayCauses.add(cause);
        replayStart = OptionalLong.of(replayStart.orElseGet(System::nanoTime));
    }

    void endReplay() {
        replayStart.ifPresent(began -> replayNanos += System.nanoTime() - began);
        replayStart = OptionalLong.empty();
    }

    void warnIfMost(Timings timings) {
        endReplay();
        long hostNanos = timings.nanos(Timings.Phase.HOST_EXPRESSION);
        long cpuNanos = hostNanos + replayNanos;
        boolean isMost = cpuNanos > LEAST_TIME.toNanos() && 2 * cpuNanos > System.nanoTime() - start;
        if (isMost
                && WARNED_STAGES.size() < MOST_WARNINGS
                && WARNED_STAGES.add(work.metrics().gpuBatches().id())) {
            LOG.warn(
                    "A spark-webgpu stage in Spark stage {} spends most of its time on the CPU, {}: {}",
                    TaskContext.get().stageId(),
                    hostNanos > replayNanos ? "evaluating expressions" : "replaying batches",
                    String.join("; ", hostNanos > replayNanos ? hostCauses : replayCauses));
        }
    }
}
