package dev.sparkwebgpu.kernels.device;

import java.util.Objects;

/** A range of a storage buffer, usable until its {@link Lease} is closed. Offsets and sizes are multiples of 4. */
public final class GpuBuffer {
    private final Lease lease;
    private final long handle;
    private final long offset;
    private final long size;

    GpuBuffer(Lease lease, long handle, long offset, long size) {
        this.lease = lease;
        this.handle = handle;
        this.offset = offset;
        this.size = size;
    }

    public long size() {
        return size;
    }

    /** Returns a part of this range. To be bound, it must start at a {@link DeviceLimits#BINDING_ALIGNMENT}. */
    public GpuBuffer slice(long from, long bytes) {
        Objects.checkFromIndexSize(from, bytes, size);
        if (((from | bytes) & 3) != 0) {
            throw new IllegalArgumentException("A range of " + bytes + " bytes at " + from + " is not whole words");
        }
        return new GpuBuffer(lease, handle, offset + from, bytes);
    }

    /** This range, extended at its start so that it can be bound. */
    GpuBuffer bindable() {
        long before = offset % DeviceLimits.BINDING_ALIGNMENT;
        return new GpuBuffer(lease, handle, offset - before, size + before);
    }

    Lease lease() {
        return lease;
    }

    long offset() {
        return offset;
    }

    long handle() {
        lease.requireOpen();
        return handle;
    }
}
