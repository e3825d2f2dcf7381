package dev.sparkwebgpu.kernels.shader.reflect;

/** The invocations of one workgroup along each axis. */
public record WorkgroupSize(int x, int y, int z) {
    public WorkgroupSize {
        if (x < 1 || y < 1 || z < 1) {
            throw new IllegalArgumentException("A workgroup size must be positive: " + x + " x " + y + " x " + z);
        }
    }

    /** The product of the axes. It saturates, so that an absurd size cannot wrap round to one within a limit. */
    public long invocations() {
        long plane = (long) x * y;
        return plane > Long.MAX_VALUE / z ? Long.MAX_VALUE : plane * z;
    }
}
