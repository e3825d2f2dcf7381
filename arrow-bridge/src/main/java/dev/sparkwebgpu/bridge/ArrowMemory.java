package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.IdleBlocks;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import io.netty.util.internal.PlatformDependent;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;

/** The Arrow memory of this process. Arrow uses direct memory, so the JVM's limit on direct memory applies too. */
public final class ArrowMemory {
    // Arrow pools only small buffers itself, so this class pools the large ones.
    private static final long SMALLEST_POOLED = 1 << 20;

    private static final BufferAllocator ROOT = new RootAllocator();
    private static final IdleBlocks<ArrowBuf> POOL =
            new IdleBlocks<>(PlatformDependent.maxDirectMemory() / 8, new RootAllocator()::buffer, ArrowBuf::close);

    private ArrowMemory() {}

    public static BufferAllocator allocator() {
        return ROOT;
    }

    /** Throws {@link LinkageError} if the JVM denies Arrow its access to memory. */
    public static void requireUsable() {
        try (ArrowBuf probe = ROOT.buffer(Long.BYTES)) {
            probe.setLong(0, 0);
        }
    }

    public static void limitTo(long bytesInUse, long idleBytes) {
        ROOT.setLimit(bytesInUse);
        POOL.limitTo(idleBytes);
    }

    /** The bytes in use plus the bytes that are idle in the pool. */
    public static long bytes() {
        return ROOT.getAllocatedMemory() + POOL.bytes();
    }

    /** Throws {@link DoesNotFitException} if there is no room. */
    static ArrowBuf allocate(BufferAllocator allocator, long bytes) {
        try {
            return bytes < SMALLEST_POOLED || bytes > allocator.getHeadroom()
                    ? allocator.buffer(bytes)
                    : pooled(allocator, bytes);
        } catch (OutOfMemoryException | OutOfMemoryError full) {
            POOL.clear();
            // Attach no cause: Spark kills an executor if an OutOfMemoryError is anywhere among the causes of a task's
            // failure.
            throw new DoesNotFitException(
                    ("A batch needs %d more bytes of direct memory, where %d are in use of at most %d."
                                    + " Raise spark.executor.memoryOverhead or -XX:MaxDirectMemorySize, or run fewer tasks in each executor")
                            .formatted(
                                    bytes,
                                    allocator.getAllocatedMemory(),
                                    Math.min(allocator.getLimit(), PlatformDependent.maxDirectMemory())));
        }
    }

    private static ArrowBuf pooled(BufferAllocator allocator, long bytes) {
        ArrowBuf block = POOL.take(bytes);
        try {
            return allocator.wrapForeignAllocation(new ForeignAllocation(bytes, block.memoryAddress()) {
                @Override
                protected void release0() {
                    POOL.giveBack(bytes, block);
                }
            });
        } catch (OutOfMemoryException full) {
            block.close();
            throw full;
        }
    }
}
