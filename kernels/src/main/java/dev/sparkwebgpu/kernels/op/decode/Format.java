package dev.sparkwebgpu.kernels.op.decode;

/**
 * How the bytes of a stored value are read. The codes are those of decode/values.wgsl.
 *
 * @param addedDigits how many more digits a decimal has after its point than it is stored with
 * @param refusals the bits of decode/values.wgsl for the values that flag their batch
 */
public record Format(int code, int addedDigits, int refusals) {
    /** There are no bytes: the index is the value, as for booleans. */
    public static final Format INDEX = of(0);

    /** Little-endian, of 4, 8 or 16 bytes. Floating point is copied this way too. */
    public static final Format SIGNED = of(1);

    public static final Format UNSIGNED = of(2);

    /** Signed, of up to 16 bytes. */
    public static final Format BIG_ENDIAN = of(3);

    /** A timestamp in milliseconds. */
    public static final Format MILLISECONDS = of(4);

    /** A timestamp as nanoseconds of the day, then the Julian day. */
    public static final Format INT96 = of(5);

    public static final Format TEXT = of(6);
    public static final Format INTEGER_AS_DOUBLE = of(7);
    public static final Format FLOAT_AS_DOUBLE = of(8);
    public static final Format DAYS_AS_MICROSECONDS = of(9);

    private static Format of(int code) {
        return new Format(code, 0, 0);
    }

    public Format withDigits(int added) {
        return new Format(code, added, refusals);
    }

    /** Flags a date that the Julian calendar would read as another. */
    public Format refusingOldDays() {
        return new Format(code, addedDigits, 1);
    }

    /** The same for a timestamp. */
    public Format refusingOldMicroseconds() {
        return new Format(code, addedDigits, 2);
    }

    int word() {
        return refusals << Short.SIZE | addedDigits << Byte.SIZE | code;
    }
}
