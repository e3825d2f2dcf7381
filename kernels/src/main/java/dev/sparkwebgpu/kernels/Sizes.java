package dev.sparkwebgpu.kernels;

/** Arithmetic on sizes, which are never negative. */
public final class Sizes {
    private Sizes() {}

    /** Divides and rounds up, with no overflow at any size. */
    public static long ceilDiv(long size, long divisor) {
        return size == 0 ? 0 : (size - 1) / divisor + 1;
    }

    public static long roundUp(long size, long multiple) {
        return Math.multiplyExact(ceilDiv(size, multiple), multiple);
    }

    public static long nextPowerOfTwo(long size) {
        return size <= 1 ? 1 : Long.highestOneBit(size - 1) << 1;
    }

    public static long bytesOfBits(long bits) {
        return ceilDiv(bits, Byte.SIZE);
    }
}
