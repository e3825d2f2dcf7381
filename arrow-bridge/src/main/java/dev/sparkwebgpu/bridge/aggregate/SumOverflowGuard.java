package dev.sparkwebgpu.bridge.aggregate;

import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.aggregate.SumBound;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;

/**
 * Proves that no sum of a partition has overflowed in any order of its rows. Whether Spark's does depends on that order,
 * so where the proof ends, Spark must go on.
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

    /** Counts the states of some more rows, or throws {@link FlaggedException}. */
    public void use(HostBatch states, long moreRows) {
        rows += moreRows;
        boolean fits = rows <= MOST_ROWS;
        for (int index = 0; index < used.length; index++) {
            // Any group may be the one that had the most in each batch. A null's value is zero.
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
