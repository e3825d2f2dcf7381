package dev.sparkwebgpu.kernels.op.cells;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/**
 * Two selects with fixed kernels between them. The first select writes a slice of rows. The second reads that slice and
 * the kernels' results. Each slice gives one batch of output. Positions count the first select's rows.
 */
public abstract class SlicedProgram implements DeviceProgram {
    private static final long SMALLEST_WORKSPACE = 4 << 20;
    private static final int MOST_ROWS = 1 << 26;

    /**
     * The input of the second select.
     *
     * @param mark where the results begin in the slice's scratch space
     * @param columns gives the columns, from a function that maps a result's word address to its final byte offset
     */
    protected record Results(int rows, int mark, Function<IntToLongFunction, List<ColumnLayout>> columns) {
        public Results {}
    }

    private final SelectProgram first;
    private final SelectProgram second;
    private final int scratchBytesPerRow;

    protected SlicedProgram(SelectPlan first, int scratchBytesPerRow, SelectPlan second) {
        this.first = SelectProgram.of(first);
        this.second = SelectProgram.of(second);
        this.scratchBytesPerRow = scratchBytesPerRow;
    }

    /** Runs between the two selects. {@code behindRows} holds the slice, and its room may be used until this returns. */
    protected abstract Results between(RowSlice slice, Arena behindRows);

    /** The most rows in the first slice of a batch, or 0 for as many as fit. */
    protected int firstSliceRows() {
        return 0;
    }

    @Override
    public final List<ColumnType> outputTypes() {
        return second.outputTypes();
    }

    @Override
    public final List<KernelSource> kernels() {
        return Stream.concat(first.kernels().stream(), second.kernels().stream())
                .toList();
    }

    /**
     * Each select has a constants buffer and an output buffer. The first select keeps its scratch buffer throughout.
     * The second shares its scratch buffer with the fixed kernels.
     */
    @Override
    public final List<Long> workspace(GpuDevice device, long inputBytes, int inputRows) {
        // A slice holds its rows beside their results. A batch that takes a single slice may need no merge.
        long ofOneSlice =
                inputRows * (first.bytesPerRow() + Math.max(second.bytesPerRow(), scratchBytesPerRow)) / 7 * 8;
        long wanted = Math.max(Sizes.nextPowerOfTwo(Math.max(2 * inputBytes, ofOneSlice)), SMALLEST_WORKSPACE);
        long size = Math.min(wanted, Long.highestOneBit(DeviceProgram.largestBuffer(device) / 2));
        return List.of(first.constantBytes(), size, size, second.constantBytes(), size, size);
    }

    /**
     * The buffer that held a slice's rows. A receiver may use it while holding the slice's output, which is never
     * larger.
     */
    public static GpuBuffer spareBuffer(Execution execution) {
        return execution.workspace().get(2);
    }

    /** A second buffer that a receiver may use, of the same size. */
    public static GpuBuffer spareScratch(Execution execution) {
        return execution.workspace().get(4);
    }

    @Override
    public final boolean run(Execution execution, DeviceBatch input, long skippedRows, Receiver receiver) {
        return new Run(execution, receiver, skippedRows).through(input);
    }

    private final class Run {
        private final Execution ofFirst;
        private final Execution ofSecond;
        private final Receiver receiver;
        private long position;
        private int sliceRows;
        // The rows of the next slice alone, if that is to be a short one.
        private int shortSlice;
        private boolean wasShort;

        Run(Execution execution, Receiver receiver, long position) {
            ofFirst = execution.with(execution.workspace().subList(0, 3));
            ofSecond = execution.with(execution.workspace().subList(3, 6));
            this.receiver = receiver;
            this.position = position;
            shortSlice = position == 0 ? firstSliceRows() : 0;
        }

        /** Halves the slice until its results fit, since their size is known only once they are counted. */
        boolean through(DeviceBatch input) {
            long room = ofFirst.workspace().get(2).size() / 8 * 7;
            long mostRows = Math.min(room / Math.max(scratchBytesPerRow, first.bytesPerRow()), MOST_ROWS);
            while (true) {
                try {
                    wasShort = false;
                    long rows = shortSlice > 0 ? Math.min(shortSlice, mostRows) : mostRows;
                    boolean ended = first.run(ofFirst, input, position, (int) Math.max(rows, 1), this::take);
                    if (ended || !wasShort) {
                        return ended;
                    }
                } catch (SliceEndException early) {
                    shortSlice = early.rows;
                } catch (DoesNotFitException tooLarge) {
                    if (sliceRows <= 1) {
                        throw tooLarge;
                    }
                    mostRows = sliceRows / 2;
                    sliceRows = 0;
                }
            }
        }

        private boolean take(DeviceBatch rows, long end, boolean isLast) {
            sliceRows = rows.rows();
            DeviceBatch results = withResults(rows);
            AtomicBoolean wantsMore = new AtomicBoolean();
            second.run(ofSecond, results, 0, (batch, done, isWhole) -> {
                if (batch.rows() < results.rows()) {
                    throw new DoesNotFitException("A slice's output", "its buffer's rows", results.rows(), done);
                }
                sliceRows = 0;
                wantsMore.set(receiver.accept(batch, end, isLast));
                position = end;
                return true;
            });
            wasShort = shortSlice > 0 && wantsMore.get();
            shortSlice = 0;
            return wantsMore.get() && !wasShort;
        }

        /** The slice, with the results copied in behind it. */
        private DeviceBatch withResults(DeviceBatch rows) {
            RowSlice slice = RowSlice.of(ofFirst, rows, ofSecond.workspace().get(1));
            Arena both =
                    new Arena("A slice with its results", ofFirst.workspace().get(2));
            both.allocate(rows.buffer().size() / Integer.BYTES);
            Results results = between(slice, both);
            GpuBuffer made = slice.scratch().since(results.mark());
            int copy = both.append(slice.commands(), made);
            slice.commands().copy(slice.scratch().buffer().slice(0, Integer.BYTES), rows.buffer());
            return new DeviceBatch(
                    both.since(0),
                    results.rows(),
                    results.columns()
                            .apply(address ->
                                    address == 0 ? 0 : (address - results.mark() + (long) copy) * Integer.BYTES));
        }
    }
}
