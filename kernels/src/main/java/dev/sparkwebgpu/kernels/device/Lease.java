package dev.sparkwebgpu.kernels.device;

import java.util.ArrayList;
import java.util.List;

/**
 * The storage buffers of one batch. Closing gives them back to the pool, which is safe even with commands in flight:
 * the device has one queue, so the next user's commands run after them.
 */
public final class Lease implements AutoCloseable {
    private final List<GpuBuffer> buffers = new ArrayList<>();
    private final Runnable giveBack;
    private boolean open = true;

    Lease(Runnable giveBack) {
        this.giveBack = giveBack;
    }

    void add(long handle, long size) {
        buffers.add(new GpuBuffer(this, handle, 0, size));
    }

    /** Returns the buffer for the size at this position of the request. */
    public GpuBuffer buffer(int index) {
        return buffers.get(index);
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
            giveBack.run();
        }
    }
}
