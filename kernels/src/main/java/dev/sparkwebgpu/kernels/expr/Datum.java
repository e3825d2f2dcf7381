package dev.sparkwebgpu.kernels.expr;

import java.io.Serializable;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The bytes of a literal that is not null: a number in little-endian two's complement, or text. */
public final class Datum implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int NUMBER_BYTES = 16;
    private static final int HASHED_BYTES = 256;

    private final byte[] bytes;

    private Datum(byte[] bytes) {
        this.bytes = bytes;
    }

    /** An integer, an unscaled decimal, the bits of a floating-point number, or 0 or 1 for a boolean. */
    public static Datum of(long value) {
        return of(value, value >> (Long.SIZE - 1));
    }

    public static Datum of(BigInteger value) {
        return of(value.longValue(), value.shiftRight(Long.SIZE).longValue());
    }

    public static Datum of(byte[] text) {
        return new Datum(text.clone());
    }

    private static Datum of(long low, long high) {
        return new Datum(ByteBuffer.allocate(NUMBER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(low)
                .putLong(high)
                .array());
    }

    public ByteBuffer bytes() {
        return ByteBuffer.wrap(bytes).asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Datum that && Arrays.equals(bytes, that.bytes);
    }

    /** Hashes only the two ends, since every task looks up a plan that may hold a Bloom filter of megabytes. */
    @Override
    public int hashCode() {
        int hash = bytes.length;
        for (int at = 0; at < Math.min(bytes.length, HASHED_BYTES); at++) {
            hash = 31 * (31 * hash + bytes[at]) + bytes[bytes.length - 1 - at];
        }
        return hash;
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes);
    }
}
