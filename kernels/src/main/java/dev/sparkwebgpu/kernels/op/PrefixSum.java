package dev.sparkwebgpu.kernels.op;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.util.List;

/** Turns counts into offsets, in place. No invocation waits for another workgroup: blocks are summed level by level. */
public final class PrefixSum {
    private static final KernelSource BLOCKS = WgslLibrary.kernel("scan_blocks");
    private static final KernelSource ADD = WgslLibrary.kernel("scan_add");
    private static final int ITEMS_PER_INVOCATION = 8;

    private PrefixSum() {}

    /**
     * Replaces {@code count} words by the sum of those before each, and stores the total in the word after them. A sum
     * that would overflow is the largest unsigned 32-bit number.
     */
    public static void record(GpuDevice device, Commands commands, Arena scratch, int address, int count) {
        int workgroup = device.limits().workgroupSize();
        int blockSize = workgroup * ITEMS_PER_INVOCATION;
        int blocks = (int) Sizes.ceilDiv(count + 1L, blockSize);
        int mark = scratch.mark();
        int totals = scratch.allocate(blocks + 1L);
        commands.dispatch(
                device.kernel(BLOCKS),
                (long) blocks * workgroup,
                new int[] {address, count, totals, blocks},
                scratch.buffer());
        if (blocks > 1) {
            record(device, commands, scratch, totals, blocks);
            commands.dispatch(
                    device.kernel(ADD), count + 1L, new int[] {address, count, totals, blockSize}, scratch.buffer());
        }
        scratch.release(mark);
    }

    /** A bound on the scratch space that {@link #record} takes on any device, where a block has at least 8 words. */
    public static long mostScratchWords(int count) {
        return count / (ITEMS_PER_INVOCATION - 1) + 2L * Integer.SIZE;
    }

    public static List<KernelSource> commonKernels() {
        return List.of(BLOCKS, ADD);
    }
}
