package dev.sparkwebgpu.kernels.op.window;

import dev.sparkwebgpu.kernels.expr.Expr;
import java.io.Serializable;

/** One end of a frame. The row that it names is in the frame. */
public sealed interface Bound extends Serializable {
    /** An offset up to this, added to a row number of a batch, still fits an int. */
    int LONGEST_OFFSET = 1 << 30;

    /** The first or last row of the current row's partition, or of its peers. */
    enum Edge implements Bound {
        PARTITION,
        /** The rows of the partition that tie with the current row in the window's order. */
        PEERS
    }

    /**
     * The first or last row whose key in the window's order is within a value of the current row's.
     *
     * @param key with {@code limit}, an expression over the rows. Both have one type
     */
    record Range(Expr key, Expr limit, boolean descending, boolean nullsFirst) implements Bound {}

    /** So many rows after the current one, or before it if negative. */
    record Offset(int rows) implements Bound {
        public static final Offset CURRENT_ROW = new Offset(0);
    }
}
