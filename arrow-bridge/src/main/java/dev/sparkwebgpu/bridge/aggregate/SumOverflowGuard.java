package dev.sparkwebgpu.bridge.aggregate;

import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.aggregate.LargestValues;
import dev.sparkwebgpu.kernels.op.aggregate.SumBound;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.List;

/**
 * Proves that no sum in a partition can have overflowed, in any order of the rows. Whether Spark's sum overflows
 * depends on that order, so Spark must take over once the proof fails.
 */
public final class SumOverflowGuard {
    // Sums of ints, of decimals with ten digits to spare, and of bins cannot overflow within this many rows.
    private static final long MOST_ROWS = 1L << 31;

    private final List<SumBound> bounds;
    private final long[] used;
    private long rows;

    public SumOverflowGuard(List<SumBound> bounds) {
        this.bounds = bounds;
        used = new long[bounds.size()];
    }

    /** Accounts for the states of more rows. Throws {@link FlaggedException} if a sum could now overflow. */
    public void use(HostBatch states, long moreRows) {
        use(
                bounds.stream()
                        .map(bound -> states.vectors()
                                .get(bound.column())
                                .getDataBuffer()
                                .nioBuffer(0, states.rows() * Long.BYTES))
                        .toList(),
                moreRows);
    }

    /** The same for states of these types that are still on the device. Also throws if they have flags and bounds. */
    public void use(DeviceProgram.Execution execution, DeviceBatch states, List<ColumnType> types, long moreRows) {
        List<ByteBuffer> magnitudes = bounds.stream()
                .map(bound -> states.columns().get(ColumnType.flatCount(types.subList(0, bound.column()))))
                .map(column -> LargestValues.read(execution, states, column))
                .toList();
        if (!bounds.isEmpty()) {
            FlaggedException.await(execution.commands(), states.buffer());
        }
        use(magnitudes, moreRows);
    }

    private void use(List<ByteBuffer> magnitudes, long moreRows) {
        rows += moreRows;
        boolean fits = rows <= MOST_ROWS;
        for (int index = 0; index < used.length; index++) {
            // Add the batch's largest magnitude, because one group could have the largest in every batch. A null is
            // stored as zero.
            LongBuffer groups =
                    magnitudes.get(index).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
            long most = 0;
            while (groups.hasRemaining()) {
                most = Math.max(most, groups.get());
            }
            used[index] += most;
            fits &= used[index] <= bounds.get(index).limit();
        }
        if (!fits) {
            throw new FlaggedException(Flag.OVERFLOW.bit());
        }
    }
}
