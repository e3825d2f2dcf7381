package dev.sparkwebgpu.runtime.env;

import dev.sparkwebgpu.bridge.ArrowMemory;
import dev.sparkwebgpu.kernels.device.DeviceOptions;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.SparkConf;

/** How this process divides its host memory among tasks. */
public final class HostMemory {
    /** The size of a short-lived batch, which is only gathered into a larger one or read as rows. */
    public static final long PASSING_BYTES = 1 << 20;

    private static final long LARGEST_BATCH_BYTES = 128 << 20;
    private static final long SMALLEST_BATCH_BYTES = 1 << 20;
    // A task holds an input batch with room to grow, and output of several times that size. Spark needs some of the
    // same memory.
    private static final int BATCHES_PER_TASK = 16;

    private static volatile MemorySizes sizes = MemorySizes.of(new SparkConf(false));

    private HostMemory() {}

    public static void use(MemorySizes ofExecutor) {
        sizes = ofExecutor;
        ArrowMemory.limitTo(ofExecutor.arrowLimit(), ofExecutor.offHeapBytes() / 8);
    }

    public static BufferAllocator allocator() {
        return ArrowMemory.allocator();
    }

    /** The heap that one operator of a task may fill with a join's table, or with rows before it spills them. */
    public static long heapBytes() {
        return sizes.heapBytes() / sizes.tasks() / 8;
    }

    /** The most bytes that a row may have and still go into a batch. */
    public static long widestRowBytes() {
        return Math.max(SMALLEST_BATCH_BYTES, Math.min(heapBytes() / 8, mostBytes()));
    }

    /** The heap that the table of one broadcast may take. */
    public static long sharedHeapBytes() {
        return sizes.heapBytes() / 8;
    }

    public static long stagingBytes() {
        return Math.min(DeviceOptions.MOST_STAGING_BYTES, sizes.offHeapBytes() / 8);
    }

    /** The upper limit on a batch's bytes, chosen so that off-heap memory suffices with a task on every core. */
    public static long mostBytes() {
        return Math.max(
                SMALLEST_BATCH_BYTES, Long.highestOneBit(sizes.offHeapBytes() / sizes.tasks() / BATCHES_PER_TASK));
    }

    /** The preferred size of a batch. */
    public static long batchBytes() {
        return Math.min(mostBytes(), LARGEST_BATCH_BYTES);
    }
}
