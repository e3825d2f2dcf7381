package dev.sparkwebgpu.bridge.aggregate;

import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.aggregate.SumBound;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;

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
        rows += moreRows;
        boolean fits = rows <= MOST_ROWS;
        for (int index = 0; index < used.length; index++) {
            // Add the batch's largest magnitude, because one group could have the largest in every batch. A null is
            // stored as zero.
            ArrowBuf magnitudes =
                    states.vectors().get(bounds.get(index).column()).getDataBuffer();
            long most = 0;
            for (long group = 0; group < states.rows(); group++) {
                most = Math.max(most, magnitudes.getLong(group * Long.BYTES));
            }
            used[index] += most;
            fits &= used[index] <= bounds.get(index).limit();
        }
        if (!fits) {
            throw new FlaggedException(Flag.OVERFLOW.bit());
        }
    }
}
