package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.Sizes;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/**
 * Native memory that grows. The memory is reused for the next batch, because getting fresh pages costs more than
 * filling them.
 */
final class GrowingBuffer implements AutoCloseable {
    private static final long SMALLEST = 64;

    private final BufferAllocator allocator;
    private ArrowBuf buffer;
    private long address;
    private long capacity;

    GrowingBuffer(BufferAllocator allocator) {
        this.allocator = allocator;
        buffer = allocator.getEmpty();
    }

    /** Grows to at least this many bytes, keeping the contents, and returns the start address. */
    long reserve(long bytes) {
        if (bytes > capacity) {
            grow(bytes);
        }
        return address;
    }

    private void grow(long bytes) {
        ArrowBuf larger = ArrowMemory.allocate(allocator, Sizes.nextPowerOfTwo(Math.max(bytes, SMALLEST)));
        larger.setBytes(0, buffer, 0, capacity);
        replaceWith(larger);
    }

    /** A view of the first bytes. A vector that loads the view keeps the memory alive. */
    ArrowBuf first(long bytes) {
        reserve(Math.max(bytes, 1));
        return buffer.slice(0, bytes);
    }

    /** Whether a batch still refers to the contents. */
    boolean isShared() {
        return capacity > 0 && buffer.refCnt() > 1;
    }

    /** Lets go of the memory if a batch still refers to it, so that later writes cannot change that batch. */
    void unshare() {
        if (isShared()) {
            close();
        }
    }

    private void replaceWith(ArrowBuf other) {
        buffer.close();
        buffer = other;
        address = other.memoryAddress();
        capacity = other.capacity();
    }

    @Override
    public void close() {
        replaceWith(allocator.getEmpty());
    }
}
