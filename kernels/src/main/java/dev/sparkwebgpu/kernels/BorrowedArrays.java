package dev.sparkwebgpu.kernels;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * Large arrays that one thread has borrowed from the process's pool. They go back once their borrower, and everyone who
 * has {@linkplain #share shared} them, has closed them.
 */
public final class BorrowedArrays implements AutoCloseable {
    private static final int SMALLEST = 64 << 10;
    private static final int LARGEST = 1 << 30;
    private static final IdleBlocks<byte[]> POOL =
            new IdleBlocks<>(Runtime.getRuntime().maxMemory() / 16, bytes -> new byte[(int) bytes], array -> {});

    private final Set<byte[]> borrowed = Collections.newSetFromMap(new IdentityHashMap<>());
    private long bytes;
    private int sharers;

    /** Returns a buffer of this size, with any contents. */
    public ByteBuffer take(int size) {
        if (size < SMALLEST || size > LARGEST) {
            return ByteBuffer.allocate(size);
        }
        // Rounds up to one of four sizes per power of two: little is wasted, and pooled sizes still repeat.
        byte[] array = POOL.take(Sizes.roundUp(size, Integer.highestOneBit(size) / 4));
        borrowed.add(array);
        bytes += array.length;
        return ByteBuffer.wrap(array).slice(0, size);
    }

    /** Whether a buffer is a view of one of the arrays. */
    @SuppressWarnings("ByteBufferBackingArray") // Only the array's identity matters.
    public boolean holds(ByteBuffer view) {
        return view.hasArray() && borrowed.contains(view.array());
    }

    public long bytes() {
        return bytes;
    }

    /** Keeps the arrays from the pool for one more {@link #close}. */
    public void share() {
        sharers++;
    }

    /** Leaves the arrays to the garbage collector, since another thread may still write to them. */
    public void abandon() {
        borrowed.clear();
    }

    @Override
    public void close() {
        if (sharers-- == 0) {
            borrowed.forEach(array -> POOL.giveBack(array.length, array));
            borrowed.clear();
        }
    }
}
