package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.shader.WgslLibrary;

/** Which row is picked among those that have a value. */
public enum PickOrder {
    FIRST(0),
    LAST(1),
    LEAST(2),
    GREATEST(3),
    /** Like {@link #LEAST}, but the last of equal values wins, and not the first. */
    LAST_OF_LEAST(4),
    LAST_OF_GREATEST(5);

    /** Declares {@code is_better_pick}, which takes a {@link #code}. */
    public static final String WGSL = WgslLibrary.resource("aggregate/pick_order.wgsl");

    private final int code;

    PickOrder(int code) {
        this.code = code;
    }

    public int code() {
        return code;
    }
}
