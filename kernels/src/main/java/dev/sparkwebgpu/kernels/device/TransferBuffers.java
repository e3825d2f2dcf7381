package dev.sparkwebgpu.kernels.device;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The pool of staging and parameter buffers. Creating a large staging buffer takes far longer than filling it. */
final class TransferBuffers implements AutoCloseable {
    private static final int SMALLEST = 32 << 10;
    private static final int LARGEST = 8 << 20;
    private static final int SIZE_STEP = 16;

    private record Shelf(TransferBuffer.Role role, int size) {}

    private final NativeDevice device;
    private final Map<Shelf, Deque<TransferBuffer>> idle = new HashMap<>();
    private final AtomicLong pooledBytes = new AtomicLong();
    private final AtomicLong uploadBytes = new AtomicLong();
    // Once the pool is this large, returned buffers are freed.
    private final long poolBytes;
    private boolean closed;

    TransferBuffers(NativeDevice device, long poolBytes) {
        this.device = device;
        this.poolBytes = poolBytes;
    }

    long bytes() {
        return pooledBytes.get();
    }

    /** The most that one buffer holds. */
    int chunkBytes() {
        return (int) Long.highestOneBit(Math.min(LARGEST, device.limits().get(Limit.BUFFER_BYTES)));
    }

    /** Returns a buffer of at least this size. An upload buffer is mapped or about to be; others are unmapped. */
    TransferBuffer take(TransferBuffer.Role role, int bytes) {
        int size = SMALLEST;
        while (size < bytes) {
            size *= SIZE_STEP;
        }
        Shelf shelf = new Shelf(role, Math.min(size, chunkBytes()));
        TransferBuffer reused = takeIdle(shelf);
        if (reused == null) {
            device.processEvents();
            reused = takeIdle(shelf);
        }
        if (reused != null) {
            return reused;
        }
        TransferBuffer created = new TransferBuffer(device, role, shelf.size());
        count(created, 1);
        return created;
    }

    private synchronized @Nullable TransferBuffer takeIdle(Shelf shelf) {
        Deque<TransferBuffer> buffers = buffersOn(shelf);
        TransferBuffer oldest = buffers.peekFirst();
        // An upload can wait for an earlier one, but a download needs a buffer at once. Without room of their own,
        // downloads would create and free buffers all the time, which stalls every submission inside the driver.
        boolean mayGrow =
                pooledBytes.get() + shelf.size() <= poolBytes && uploadBytes.get() + shelf.size() <= poolBytes / 8 * 3;
        return oldest == null || (oldest.isWaiting() && mayGrow) ? null : buffers.removeFirst();
    }

    /** Takes back a buffer that is in the state in which {@link #take} returns it. */
    void giveBack(TransferBuffer buffer) {
        if (!shelve(buffer)) {
            discard(buffer);
        }
    }

    private synchronized boolean shelve(TransferBuffer buffer) {
        Deque<TransferBuffer> buffers = buffersOn(new Shelf(buffer.role(), buffer.size()));
        return !closed && (pooledBytes.get() <= poolBytes || buffers.isEmpty()) && buffers.add(buffer);
    }

    /** Frees a buffer, whatever its state. */
    void discard(TransferBuffer buffer) {
        count(buffer, -1);
        buffer.release();
    }

    private void count(TransferBuffer buffer, long sign) {
        pooledBytes.addAndGet(sign * buffer.size());
        uploadBytes.addAndGet(buffer.role() == TransferBuffer.Role.UPLOAD ? sign * buffer.size() : 0);
    }

    private Deque<TransferBuffer> buffersOn(Shelf shelf) {
        return idle.computeIfAbsent(shelf, key -> new ArrayDeque<>());
    }

    @Override
    public synchronized void close() {
        closed = true;
        idle.values().forEach(buffers -> buffers.forEach(this::discard));
        idle.clear();
    }
}
