package dev.sparkwebgpu.kernels.op.window;

import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.op.cells.Cells;
import dev.sparkwebgpu.kernels.op.cells.HashedRows;
import dev.sparkwebgpu.kernels.op.cells.MergeSort;
import dev.sparkwebgpu.kernels.op.cells.RadixSort;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.cells.Segments;
import dev.sparkwebgpu.kernels.op.cells.SlicedProgram;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.sort.SortProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntSupplier;

/** Sorts each slice of rows, and drops those that are past a {@link GroupLimit} within it. */
public final class GroupLimitProgram extends SlicedProgram {
    // An order, two kinds of segments, marks and the rows that are kept. The hash table before them takes no more.
    private static final int SCRATCH_BYTES_PER_ROW = 2 * Segments.SCRATCH_BYTES_PER_ROW + 3 * Integer.BYTES;
    private static final KernelSource MARK_LEADERS = WgslLibrary.kernel("window/mark_leaders");
    private static final KernelSource KEEP_MARKED = WgslLibrary.kernel("window/keep_marked");

    private final SortPlan plan;
    private final GroupLimit limit;
    private final OptionalInt parts;

    /**
     * Prepares to run a plan under a limit.
     *
     * @param parts the number of parts, if the first key is a part number and no other order is needed. A slice with
     *     little to drop is then only ordered by part, which takes far fewer passes
     */
    public GroupLimitProgram(SortPlan plan, GroupLimit limit, OptionalInt parts) {
        super(plan.rows(), SCRATCH_BYTES_PER_ROW, SortProgram.gathering(plan.types()));
        this.plan = plan;
        this.limit = limit;
        this.parts = parts;
    }

    @Override
    protected Results between(RowSlice slice, Arena behindRows) {
        List<MergeSort.Key> keys = SortProgram.keysOf(plan, slice);
        List<Cells.Column> columns = keys.stream().map(MergeSort.Key::column).toList();
        List<Cells.Column> partitionKeys = columns.subList(0, limit.partitionKeys());
        if (parts.isPresent() && hasLittleToDrop(slice, partitionKeys)) {
            int order = RadixSort.record(slice, columns.get(0).words()[1], parts.getAsInt());
            return SortProgram.inOrder(slice, order, slice.rows());
        }
        Arena scratch = slice.scratch();
        int rows = slice.rows();
        int kept = scratch.allocate(rows);
        int order = MergeSort.record(slice, keys);
        Segments partitions = Segments.record(slice, order, partitionKeys);
        Segments peers = limit.ranking() == Ranking.ROW_NUMBER ? partitions : Segments.record(slice, order, columns);
        int marks = scratch.allocate(rows + 1L);
        slice.dispatchOnScratch(
                MARK_LEADERS,
                rows,
                marks,
                limit.ranking().code,
                limit.limit(),
                partitions.numbers(),
                partitions.starts(),
                peers.numbers(),
                peers.starts());
        PrefixSum.record(slice.device(), slice.commands(), scratch, marks, rows);
        slice.dispatchOnScratch(KEEP_MARKED, rows, marks, order, kept);
        IntSupplier count = slice.commands().readWord(scratch.buffer(), (long) marks + rows);
        FlaggedException.await(slice.commands(), scratch.buffer());
        scratch.release(order);
        return SortProgram.inOrder(slice, kept, count.getAsInt());
    }

    /** Each partition keeps at least one row, so little can be dropped if most rows have a partition to themselves. */
    private static boolean hasLittleToDrop(RowSlice slice, List<Cells.Column> partitionKeys) {
        int mark = slice.scratch().mark();
        int partitions = HashedRows.of(slice, partitionKeys, null).groups();
        slice.scratch().release(mark);
        return partitions > slice.rows() / 8 * 7;
    }
}
