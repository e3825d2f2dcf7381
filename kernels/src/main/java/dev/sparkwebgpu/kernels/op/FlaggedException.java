package dev.sparkwebgpu.kernels.op;

import dev.sparkwebgpu.kernels.expr.Flag;

/** A kernel met a row that it cannot answer exactly. The batch must be replayed. */
public final class FlaggedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public FlaggedException(int flags) {
        super(Flag.describe(flags), null, false, false);
    }
}
