package dev.sparkwebgpu.kernels.device;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The storage buffers of one batch. Closing gives them back to the pool, which is safe even with commands in flight:
 * the device has one queue, so the next user's commands run after them.
 */
public final class Lease implements AutoCloseable {
    private final BufferPool pool;
    private final List<GpuBuffer> buffers = new ArrayList<>();
    private final Map<Long, BufferPool.Allocation> held = new HashMap<>();
    private boolean open = true;

    Lease(BufferPool pool) {
        this.pool = pool;
    }

    void add(BufferPool.Allocation allocation, long size) {
        GpuBuffer buffer = new GpuBuffer(this, allocation.handle(), 0, size);
        buffers.add(buffer);
        held.put(allocation.handle(), allocation);
    }

    /** Returns the buffer for the size at this position of the request. */
    public GpuBuffer buffer(int index) {
        return buffers.get(index);
    }

    List<GpuBuffer> buffers() {
        return buffers;
    }

    /** The bytes of the budget that one of the buffers takes. */
    long heldBytes(GpuBuffer buffer) {
        return requireNonNull(held.get(buffer.handle())).charge();
    }

    /** Moves one of the buffers, or the start of one, to a lease of its own. */
    Lease detach(GpuBuffer buffer) {
        Lease own = new Lease(pool);
        own.add(requireNonNull(held.remove(buffer.handle())), buffer.size());
        return own;
    }

    void requireOpen() {
        if (!open) {
            throw new IllegalStateException("The buffer's lease is closed");
        }
    }

    @Override
    public void close() {
        if (open) {
            open = false;
            pool.giveBack(held.values());
        }
    }
}
