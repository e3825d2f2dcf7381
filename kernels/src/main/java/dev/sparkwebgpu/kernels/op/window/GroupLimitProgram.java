package dev.sparkwebgpu.kernels.op.window;

import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.op.cells.Cells;
import dev.sparkwebgpu.kernels.op.cells.HashedRows;
import dev.sparkwebgpu.kernels.op.cells.MergeSort;
import dev.sparkwebgpu.kernels.op.cells.RadixSort;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.cells.SlicedProgram;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.sort.SortProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntSupplier;

/** Sorts each window of rows, and drops those that are past a {@link GroupLimit} within it. */
public final class GroupLimitProgram extends SlicedProgram {
    // An order, two kinds of segments, marks and the rows that are kept. The hash table before them takes no more.
    private static final int SCRATCH_BYTES_PER_ROW = 2 * Segments.SCRATCH_BYTES_PER_ROW + 3 * Integer.BYTES;
    private static final KernelSource MARK_LEADERS = WgslLibrary.kernel("window/mark_leaders");
    private static final KernelSource KEEP_MARKED = WgslLibrary.kernel("window/keep_marked");

    private final SortPlan plan;
    private final GroupLimit limit;
    private final OptionalInt parts;

    /**
     * @param parts if the first key is the number of one of so many parts, and no other order is needed. A window with
     *     little to drop is then only put in that order, which takes far fewer passes
     */
    public GroupLimitProgram(SortPlan plan, GroupLimit limit, OptionalInt parts) {
        super(plan.rows(), SCRATCH_BYTES_PER_ROW, SortProgram.gathering(plan.types()));
        this.plan = plan;
        this.limit = limit;
        this.parts = parts;
    }

    @Override
    protected Results between(RowSlice window) {
        List<MergeSort.Key> keys = SortProgram.keysOf(plan, window);
        List<Cells.Column> columns = keys.stream().map(MergeSort.Key::column).toList();
        List<Cells.Column> partitionKeys = columns.subList(0, limit.partitionKeys());
        if (parts.isPresent() && hasLittleToDrop(window, partitionKeys)) {
            int order = RadixSort.record(window, columns.get(0).words()[1], parts.getAsInt());
            return SortProgram.inOrder(window, order, window.rows());
        }
        Arena scratch = window.scratch();
        int rows = window.rows();
        int kept = scratch.allocate(rows);
        int order = MergeSort.record(window, keys);
        Segments partitions = Segments.record(window, order, partitionKeys);
        Segments peers = limit.ranking() == Ranking.ROW_NUMBER ? partitions : Segments.record(window, order, columns);
        int marks = scratch.allocate(rows + 1L);
        window.dispatchOnScratch(
                MARK_LEADERS,
                rows,
                marks,
                limit.ranking().code,
                limit.limit(),
                partitions.numbers(),
                partitions.starts(),
                peers.numbers(),
                peers.starts());
        PrefixSum.record(window.device(), window.commands(), scratch, marks, rows);
        window.dispatchOnScratch(KEEP_MARKED, rows, marks, order, kept);
        IntSupplier count = window.commands().readWord(scratch.buffer(), (long) marks + rows);
        FlaggedException.await(window.commands(), scratch.buffer());
        scratch.release(order);
        return SortProgram.inOrder(window, kept, count.getAsInt());
    }

    /** Each partition keeps at least one row. */
    private static boolean hasLittleToDrop(RowSlice window, List<Cells.Column> partitionKeys) {
        int mark = window.scratch().mark();
        int partitions = HashedRows.of(window, partitionKeys, null).groups();
        window.scratch().release(mark);
        return partitions > window.rows() / 8 * 7;
    }
}
