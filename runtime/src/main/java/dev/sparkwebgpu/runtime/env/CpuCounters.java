package dev.sparkwebgpu.runtime.env;

import com.codahale.metrics.Counter;
import java.util.Map;

/** Counters of the work that this process's stages have done on the CPU, by the names that Spark's metric sinks show. */
public final class CpuCounters {
    public static final Counter REPLAYED_BATCHES = new Counter();
    public static final Counter HOST_EXPRESSION_ROWS = new Counter();

    public static final Map<String, Counter> ALL =
            Map.of("replayedBatches", REPLAYED_BATCHES, "hostExpressionRows", HOST_EXPRESSION_ROWS);

    private CpuCounters() {}
}
