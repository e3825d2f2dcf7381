package dev.sparkwebgpu.runtime.env;

import io.netty.util.internal.PlatformDependent;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext$;

/**
 * The host memory that an executor has for the plugin.
 *
 * @param tasks how many tasks run at once
 * @param overheadBytes the container's memory beyond the heap. Present only under a cluster manager that kills an
 *     executor for using more
 */
public record MemorySizes(int tasks, long heapBytes, long directBytes, OptionalLong overheadBytes) {
    // The JVM and the GPU's driver take some hundreds of MiB themselves.
    private static final long ADVISED_OVERHEAD = 2L << 30;

    public static MemorySizes of(SparkConf conf) {
        String master = conf.get("spark.master", "");
        int cores = master.matches("local(\\[.*)?")
                ? SparkContext$.MODULE$.numDriverCores(master, conf)
                : conf.getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
        return new MemorySizes(
                Math.max(1, cores / conf.getInt("spark.task.cpus", 1)),
                Runtime.getRuntime().maxMemory(),
                PlatformDependent.maxDirectMemory(),
                master.equals("yarn") || master.startsWith("k8s:")
                        ? OptionalLong.of(overheadOf(conf))
                        : OptionalLong.empty());
    }

    private static long overheadOf(SparkConf conf) {
        double factor = conf.getDouble(
                "spark.executor.memoryOverheadFactor", conf.getDouble("spark.kubernetes.memoryOverheadFactor", 0.1));
        long byDefault = Math.max(conf.getSizeAsMb("spark.executor.minMemoryOverhead", "384m"), (long)
                (factor * conf.getSizeAsMb("spark.executor.memory", "1g")));
        return conf.getSizeAsMb("spark.executor.memoryOverhead", byDefault + "m") << 20;
    }

    /** The off-heap memory that batches, idle buffers and staging buffers are sized to stay within. */
    public long offHeapBytes() {
        return Math.min(directBytes, overheadBytes.orElse(Long.MAX_VALUE) / 2);
    }

    /** The hard limit on Arrow's memory, even for huge rows. Leaves some direct memory for Spark's network buffers. */
    long arrowLimit() {
        return Math.min(directBytes / 8 * 7, overheadBytes.orElse(Long.MAX_VALUE));
    }

    public Optional<String> shortage() {
        long overhead = overheadBytes.orElse(ADVISED_OVERHEAD);
        return overhead >= ADVISED_OVERHEAD
                ? Optional.empty()
                : Optional.of(
                        ("spark-webgpu has only %d MiB beside each executor's heap, for its batches and the GPU's driver."
                                        + " Set spark.executor.memoryOverhead to 2g or more.")
                                .formatted(overhead >> 20));
    }
}
