package dev.sparkwebgpu.kernels.op.decode;

/** How the bytes of a stored value are read. */
public enum Format {
    /** There are no bytes: the index is the value, as for booleans. */
    INDEX(0),
    /** Little-endian, of 4, 8 or 16 bytes. Floating point is copied this way too. */
    SIGNED(1),
    UNSIGNED(2),
    /** Signed, of up to 16 bytes. */
    BIG_ENDIAN(3),
    /** A timestamp in milliseconds. */
    MILLISECONDS(4),
    /** A timestamp as nanoseconds of the day, then the Julian day. */
    INT96(5),
    TEXT(6);

    // As in decode/values.wgsl.
    private final int code;

    Format(int code) {
        this.code = code;
    }

    int code() {
        return code;
    }
}
