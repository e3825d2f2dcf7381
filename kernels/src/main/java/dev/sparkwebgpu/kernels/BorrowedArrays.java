package dev.sparkwebgpu.kernels;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Large arrays that one thread has borrowed from the process's pool. None may be used after {@link #close}. */
public final class BorrowedArrays implements AutoCloseable {
    private static final int SMALLEST = 64 << 10;
    private static final int LARGEST = 1 << 30;
    private static final IdleBlocks<byte[]> POOL =
            new IdleBlocks<>(Runtime.getRuntime().maxMemory() / 16, bytes -> new byte[(int) bytes], array -> {});

    private final List<byte[]> borrowed = new ArrayList<>();

    /** Returns a buffer of this size, with any contents. */
    public ByteBuffer take(int bytes) {
        if (bytes < SMALLEST || bytes > LARGEST) {
            return ByteBuffer.allocate(bytes);
        }
        // Rounds up to one of four sizes per power of two: little is wasted, and pooled sizes still repeat.
        byte[] array = POOL.take(Sizes.roundUp(bytes, Integer.highestOneBit(bytes) / 4));
        borrowed.add(array);
        return ByteBuffer.wrap(array).slice(0, bytes);
    }

    /** Leaves the arrays to the garbage collector, since another thread may still write to them. */
    public void abandon() {
        borrowed.clear();
    }

    /** Returns all arrays to the pool. More may be taken afterwards. */
    @Override
    public void close() {
        borrowed.forEach(array -> POOL.giveBack(array.length, array));
        borrowed.clear();
    }
}
