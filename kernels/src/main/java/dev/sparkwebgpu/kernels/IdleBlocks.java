package dev.sparkwebgpu.kernels;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** A pool of host memory blocks, kept because fresh pages cost more than filling them. The oldest are dropped first. */
public final class IdleBlocks<T> {
    private record Entry<T>(long bytes, T block) {}

    private long mostBytes;
    private final LongFunction<T> allocator;
    private final Consumer<T> disposal;
    private final Deque<Entry<T>> idle = new ArrayDeque<>();
    private long idleBytes;

    public IdleBlocks(long mostBytes, LongFunction<T> allocator, Consumer<T> disposal) {
        this.mostBytes = mostBytes;
        this.allocator = allocator;
        this.disposal = disposal;
    }

    /** Returns a block of exactly this size, with any contents. */
    public T take(long bytes) {
        return takeIdle(bytes).orElseGet(() -> allocator.apply(bytes));
    }

    private synchronized Optional<T> takeIdle(long bytes) {
        for (Iterator<Entry<T>> newestFirst = idle.descendingIterator(); newestFirst.hasNext(); ) {
            Entry<T> entry = newestFirst.next();
            if (entry.bytes() == bytes) {
                newestFirst.remove();
                idleBytes -= bytes;
                return Optional.of(entry.block());
            }
        }
        return Optional.empty();
    }

    public synchronized void giveBack(long bytes, T block) {
        idle.addLast(new Entry<>(bytes, block));
        idleBytes += bytes;
        shrinkTo(mostBytes);
    }

    public synchronized long bytes() {
        return idleBytes;
    }

    public synchronized void limitTo(long bytes) {
        mostBytes = bytes;
        shrinkTo(bytes);
    }

    public synchronized void clear() {
        shrinkTo(0);
    }

    private void shrinkTo(long bytes) {
        while (idleBytes > bytes) {
            Entry<T> oldest = idle.removeFirst();
            idleBytes -= oldest.bytes();
            disposal.accept(oldest.block());
        }
    }
}
