package dev.sparkwebgpu.kernels.op.cells;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.IntBuffer;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A slice's rows, grouped by key in a hash table. All components but the counts are word addresses in scratch, in
 * ascending order.
 *
 * @param firsts for each row, the first row with the same keys
 * @param numbers at each such first row, the number of its group
 */
public record HashedRows(int firsts, int numbers, int table, int slots, IntSupplier total) {
    /** The most keys that fit a kernel's parameters at WebGPU's default limits. */
    public static final int MOST_KEYS = 1024;
    /** A first row, a number, and up to four words of the hash table. */
    public static final int SCRATCH_BYTES_PER_ROW = 6 * Integer.BYTES;

    private static final KernelSource FEW = kernel(Cells.FEW_KEYS);
    private static final KernelSource MANY = kernel(MOST_KEYS);
    private static final KernelSource MARK_FIRSTS = WgslLibrary.kernel("cells/mark_firsts");

    private static KernelSource kernel(int keys) {
        return Cells.kernel("cells/hash_rows", "const MOST_KEYS = " + keys + ";\n");
    }

    /**
     * Groups the rows, and waits for the device. Give {@code hashes}, a column of ints, if other kernels will search
     * the table.
     */
    public static HashedRows of(RowSlice slice, List<Cells.Column> keys, Cells.@Nullable Column hashes) {
        HashedRows recorded = record(slice, keys, hashes);
        FlaggedException.await(slice.commands(), slice.scratch().buffer());
        return recorded;
    }

    /** The number of groups, which may be asked for once the commands have been awaited. */
    public int groups() {
        return total.getAsInt();
    }

    /** Groups the rows without waiting. The caller must check the flags in scratch. */
    public static HashedRows record(RowSlice slice, List<Cells.Column> keys, Cells.@Nullable Column hashes) {
        Arena scratch = slice.scratch();
        int rows = slice.rows();
        int firsts = scratch.allocate(rows);
        int numbers = scratch.allocate(rows + 1L);
        int slots = (int) Sizes.nextPowerOfTwo(2L * rows);
        int table = scratch.allocate(slots);
        slice.commands().clear(scratch.since(table));
        boolean few = keys.size() <= Cells.FEW_KEYS;
        IntBuffer parameters = Cells.parameters(8 + 4 * (few ? Cells.FEW_KEYS : MOST_KEYS))
                .put(new int[] {
                    rows, table, slots - 1, firsts, keys.size(), hashes == null ? 0 : hashes.words()[1], 0, 0
                });
        keys.forEach(key -> parameters.put(key.words()));
        slice.dispatch(few ? FEW : MANY, rows, parameters);
        slice.dispatchOnScratch(MARK_FIRSTS, rows, table, firsts, numbers);
        PrefixSum.record(slice.device(), slice.commands(), scratch, numbers, rows);
        return new HashedRows(
                firsts, numbers, table, slots, slice.commands().readWord(scratch.buffer(), (long) numbers + rows));
    }

    public static List<KernelSource> commonKernels() {
        return List.of(FEW, MARK_FIRSTS);
    }
}
