package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.Sizes;

/** How many workgroups a dispatch starts in each dimension. */
public record Grid(int x, int y, int z) {
    // Kernels number their invocations with 32 bits, and a folded grid starts more of them than were asked for.
    private static final long MOST_INVOCATIONS = 1L << 30;

    /** Returns a grid of at least this many workgroups, using more dimensions only when one is too short. */
    public static Grid fold(String operation, long workgroups, DeviceLimits limits) {
        long side = side(limits);
        long planes = Sizes.ceilDiv(workgroups, side * side);
        limits.require(operation, Limit.WORKGROUPS_PER_DIMENSION, planes);
        long perPlane = Sizes.ceilDiv(workgroups, planes);
        long rows = Sizes.ceilDiv(perPlane, side);
        return new Grid((int) Sizes.ceilDiv(perPlane, rows), (int) rows, Math.toIntExact(planes));
    }

    /** The most invocations that one dispatch of the usual workgroup size can have. Longer work must be split. */
    public static int mostInvocations(DeviceLimits limits) {
        long side = Math.min(side(limits), 1 << 10);
        return (int) Math.min(side * side * side * limits.workgroupSize(), MOST_INVOCATIONS);
    }

    private static long side(DeviceLimits limits) {
        return Math.min(limits.get(Limit.WORKGROUPS_PER_DIMENSION), Integer.MAX_VALUE);
    }
}
