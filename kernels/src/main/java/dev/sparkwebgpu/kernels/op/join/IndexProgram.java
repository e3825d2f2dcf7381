package dev.sparkwebgpu.kernels.op.join;

import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.cells.Cells;
import dev.sparkwebgpu.kernels.op.cells.HashedRows;
import dev.sparkwebgpu.kernels.op.cells.RadixSort;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Turns all the rows of a join's table into one column of ints: the index that library/join.wgsl describes. */
public final class IndexProgram implements DeviceProgram {
    /** The most that an index takes for a row: four slots, a range and a place. */
    public static final int BYTES_PER_ROW = 7 * Integer.BYTES;

    private static final int HEADER_WORDS = 4;
    private static final long SMALLEST_WORKSPACE = 16 << 10;
    private static final KernelSource MARK_RANGES = WgslLibrary.kernel("cells/mark_ranges");

    private final IndexPlan plan;
    private final SelectProgram keys;

    public IndexProgram(IndexPlan plan) {
        this.plan = plan;
        keys = SelectProgram.of(plan.keysAndHash());
    }

    /** The index of a table with no rows. Spark gives NOT IN such a table in place of one that has a null key. */
    public static int[] ofNoRows(boolean hasNullKey) {
        return new int[] {1, 0, 0, hasNullKey ? 1 : 0, 0};
    }

    @Override
    public List<ColumnType> outputTypes() {
        return List.of(Primitive.INT);
    }

    @Override
    public List<KernelSource> kernels() {
        return keys.kernels();
    }

    @Override
    public List<Long> workspace(GpuDevice device, long inputBytes, int inputRows) {
        long forIndex = SMALLEST_WORKSPACE + (BYTES_PER_ROW + 1L) * inputRows;
        long forKeys = SMALLEST_WORKSPACE + 2 * inputBytes + keys.bytesPerRow() * inputRows * 9 / 8;
        return LongStream.of(keys.constantBytes(), Math.max(forIndex, forKeys), forKeys, forIndex)
                .mapToObj(bytes -> Math.min(bytes, DeviceProgram.largestBuffer(device)))
                .toList();
    }

    @Override
    public boolean run(Execution execution, DeviceBatch input, long skippedRows, Receiver receiver) {
        return keys.run(execution, input, 0, (written, done, isLast) -> {
            if (done < input.rows()) {
                throw new DoesNotFitException("A join's keys", "their buffer's rows", input.rows(), done);
            }
            Arena index = new Arena("A join's index", execution.workspace().get(3));
            return receiver.accept(
                    index(RowSlice.of(execution, written, execution.workspace().get(1)), index), done, true);
        });
    }

    private DeviceBatch index(RowSlice slice, Arena index) {
        List<Cells.Column> columns = IntStream.rangeClosed(0, plan.keys().size())
                .mapToObj(column -> Cells.Column.of(slice.batch(), keys.outputTypes(), column))
                .toList();
        HashedRows hashed = HashedRows.of(
                slice,
                columns.subList(0, plan.keys().size()),
                columns.get(plan.keys().size()));
        boolean hasRanges = plan.listsMatches() && hashed.groups() < slice.rows();
        slice.commands().clear(index.since(index.allocate(DeviceBatch.HEADER_BYTES / Integer.BYTES)));
        int start = index.allocate(HEADER_WORDS);
        ByteBuffer header = ByteBuffer.allocate(HEADER_WORDS * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        header.asIntBuffer().put(new int[] {hashed.slots(), slice.rows(), hasRanges ? 1 : 0});
        slice.commands().write(index.since(start), header);
        append(slice, hashed.table(), hashed.slots(), index);
        if (hasRanges) {
            slice.scratch().release(hashed.numbers());
            addRanges(slice, hashed.firsts(), index);
        }
        int words = index.mark() - start;
        return new DeviceBatch(
                index.since(0), words, List.of(new ColumnLayout(words, 0, DeviceBatch.HEADER_BYTES, 0, 0)));
    }

    private static void addRanges(RowSlice slice, int firsts, Arena index) {
        int rows = slice.rows();
        // Copy the keys out of scratch: a sort cannot read its keys from the buffer that it works in.
        int key = append(slice, firsts, rows, index);

        int ranges = slice.scratch().allocate(2L * rows);
        int order = RadixSort.record(
                new RowSlice(
                        slice.device(),
                        slice.commands(),
                        new DeviceBatch(index.since(0), rows, List.of()),
                        slice.scratch()),
                key,
                rows);
        slice.dispatchOnScratch(MARK_RANGES, rows, firsts, order, ranges);
        index.release(key);
        append(slice, ranges, 3L * rows, index);
    }

    private static int append(RowSlice slice, int address, long words, Arena index) {
        return index.append(
                slice.commands(),
                slice.scratch().buffer().slice((long) address * Integer.BYTES, words * Integer.BYTES));
    }
}
