package dev.sparkwebgpu.kernels.op.window;

import java.io.Serializable;

/** The rows that an aggregate reads for the current row, within that row's partition. */
public record WindowFrame(Bound lower, Bound upper) implements Serializable {
    /** Whether the frame can include a row after the current one. */
    public boolean looksAhead() {
        return !(upper instanceof Bound.Offset offset) || offset.rows() > 0;
    }
}
