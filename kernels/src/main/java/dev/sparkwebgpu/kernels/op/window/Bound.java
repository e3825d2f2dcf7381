package dev.sparkwebgpu.kernels.op.window;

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

    /** So many rows after the current one, or before it if negative. */
    record Offset(int rows) implements Bound {
        public static final Offset CURRENT_ROW = new Offset(0);
    }
}
