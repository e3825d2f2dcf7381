package dev.sparkwebgpu.kernels.op.cells;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.IntBuffer;
import java.util.List;

/** A stable sort of a slice's row numbers by small whole numbers. It takes far fewer passes than a {@link MergeSort}. */
public final class RadixSort {
    private static final int DIGIT_BITS = 6;
    private static final int ROWS_PER_INVOCATION = 8;
    private static final KernelSource KERNEL = WgslLibrary.link(
            "cells/radix_sort",
            WgslLibrary.resource("cells/radix_sort.wgsl")
                    + "const DIGITS = %su;\nconst ROWS_PER_INVOCATION = %su;\n"
                            .formatted(1 << DIGIT_BITS, ROWS_PER_INVOCATION));

    private RadixSort() {}

    /**
     * Allocates a word of scratch for each row, fills them with the rows in their order, and returns the address.
     *
     * @param keys the word address, in the slice's batch, of a number below {@code bound} for each row
     */
    public static int record(RowSlice slice, int keys, int bound) {
        Arena scratch = slice.scratch();
        int rows = slice.rows();
        int workgroup = slice.device().limits().workgroupSize();
        int tiles = (int) Sizes.ceilDiv(rows, (long) workgroup * ROWS_PER_INVOCATION);
        int[] places = {scratch.allocate(rows), scratch.allocate(rows)};
        int counts = scratch.allocate(((long) tiles << DIGIT_BITS) + 1);
        int passes =
                (int) Math.max(Sizes.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(bound - 1), DIGIT_BITS), 1);
        for (int pass = 0; pass < passes; pass++) {
            int destination = (passes - 1 - pass) & 1;
            int[] words = {0, rows, keys, pass * DIGIT_BITS, tiles, counts, places[1 - destination]};
            slice.dispatch(
                    KERNEL,
                    (long) tiles * workgroup,
                    IntBuffer.allocate(words.length).put(words));
            PrefixSum.record(slice.device(), slice.commands(), scratch, counts, tiles << DIGIT_BITS);
            words[0] = places[destination];
            slice.dispatch(KERNEL, (long) tiles * workgroup, IntBuffer.wrap(words));
        }
        scratch.release(places[1]);
        return places[0];
    }

    public static List<KernelSource> commonKernels() {
        return List.of(KERNEL);
    }
}
