package dev.sparkwebgpu.kernels.op.cells;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.nio.IntBuffer;
import java.util.List;

/** A stable sort of a slice's row numbers, in Spark's order of values. */
public final class MergeSort {
    /** The most keys that fit a kernel's parameters at WebGPU's default limits. */
    public static final int MOST_KEYS = 512;

    public static final int SCRATCH_BYTES_PER_ROW = 2 * Integer.BYTES;

    private static final int FIRST_WIDTH = 8;
    private static final int WORDS_PER_KEY = 8;
    private static final KernelSource FEW = kernel(Cells.FEW_KEYS);
    private static final KernelSource MANY = kernel(MOST_KEYS);

    public record Key(Cells.Column column, boolean descending, boolean nullsFirst) {}

    private MergeSort() {}

    private static KernelSource kernel(int keys) {
        return Cells.kernel(
                "cells/merge_sort", "const MOST_KEYS = %s;\nconst FIRST_WIDTH = %su;\n".formatted(keys, FIRST_WIDTH));
    }

    /** Allocates a word of scratch for each row, fills them with the rows in their order, and returns the address. */
    public static int record(RowSlice slice, List<Key> keys) {
        return record(slice, keys, slice.rows());
    }

    /** The same for only the first {@code wanted} places. No merge then goes further into its runs than that. */
    public static int record(RowSlice slice, List<Key> keys, int wanted) {
        int rows = slice.rows();
        int[] places = {slice.scratch().allocate(rows), slice.scratch().allocate(rows)};
        int merges = Integer.SIZE - Integer.numberOfLeadingZeros((rows - 1) / FIRST_WIDTH);
        boolean few = keys.size() <= Cells.FEW_KEYS;
        for (int pass = 0; pass <= merges; pass++) {
            int destination = (merges - pass) & 1;
            IntBuffer parameters = Cells.parameters(8 + WORDS_PER_KEY * (few ? Cells.FEW_KEYS : MOST_KEYS))
                    .put(new int[] {
                        rows, pass == 0 ? 0 : FIRST_WIDTH << (pass - 1), places[1 - destination], places[destination]
                    })
                    .put(new int[] {keys.size(), wanted, 0, 0});
            for (Key key : keys) {
                parameters.put(key.column().words()).put(new int[] {
                    key.column().isFloat() ? 1 : 0, key.descending() ? 1 : 0, key.nullsFirst() ? 1 : 0, 0
                });
            }
            slice.dispatch(few ? FEW : MANY, pass == 0 ? rows : Sizes.ceilDiv(rows, 2 * FIRST_WIDTH), parameters);
        }
        slice.scratch().release(places[1]);
        return places[0];
    }

    public static List<KernelSource> commonKernels() {
        return List.of(FEW);
    }
}
