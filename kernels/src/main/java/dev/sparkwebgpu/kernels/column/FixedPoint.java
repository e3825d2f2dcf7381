package dev.sparkwebgpu.kernels.column;

/** A decimal of up to 38 digits, held as its unscaled value. */
public record FixedPoint(int precision, int scale) implements ScalarType {
    /** The most digits that always fit 64 bits. */
    public static final int LONG_DIGITS = 18;

    @Override
    public int bits() {
        return 128;
    }

    @Override
    public Register register() {
        return precision <= LONG_DIGITS ? Register.LONG : Register.BIG;
    }
}
