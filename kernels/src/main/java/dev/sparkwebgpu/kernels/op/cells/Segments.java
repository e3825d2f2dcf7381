package dev.sparkwebgpu.kernels.op.cells;

import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.util.List;

/**
 * The stretches of sorted rows that have some keys in common, as word addresses in scratch.
 *
 * @param numbers the number of each place's segment, counted from 0
 * @param starts the first place of each segment, and then the number of rows
 */
public record Segments(int numbers, int starts) {
    public static final int SCRATCH_BYTES_PER_ROW = 2 * Integer.BYTES;

    /** Passed in place of an order's address when the rows are already sorted. */
    public static final int AS_THEY_LIE = 0;

    private static final KernelSource MARK_CHANGES = Cells.kernel("cells/mark_changes", "");
    private static final KernelSource FIND_STARTS = WgslLibrary.kernel("cells/find_starts");

    /** {@code order} is the address of the row at each place. */
    public static Segments record(RowSlice slice, int order, List<Cells.Column> keys) {
        int rows = slice.rows();
        int numbers = slice.scratch().allocate(rows + 1L);
        slice.commands().clear(slice.scratch().since(numbers));
        for (Cells.Column key : keys) {
            slice.dispatch(
                    MARK_CHANGES,
                    rows - 1,
                    Cells.parameters(8).put(key.words()).put(new int[] {key.isFloat() ? 1 : 0, rows, order, numbers}));
        }
        PrefixSum.record(slice.device(), slice.commands(), slice.scratch(), numbers, rows);
        int starts = slice.scratch().allocate(rows + 1L);
        slice.dispatchOnScratch(FIND_STARTS, rows, numbers, starts);
        return new Segments(numbers, starts);
    }
}
