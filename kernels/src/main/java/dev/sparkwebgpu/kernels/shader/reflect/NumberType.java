package dev.sparkwebgpu.kernels.shader.reflect;

import java.math.BigInteger;
import java.util.Locale;

/** The type of a number in a constant expression. */
enum NumberType {
    ABSTRACT_INT(64),
    I32(32),
    U32(32),
    I64(64),
    U64(64),
    ABSTRACT_FLOAT(64),
    F16(16),
    F32(32),
    F64(64);

    private static final double F16_MAX = 65504;
    private static final int F16_MIN_EXPONENT = -14;
    private static final int F16_FRACTION_BITS = 10;

    final int bits;

    NumberType(int bits) {
        this.bits = bits;
    }

    /** The scalar must not be {@code bool}. */
    static NumberType of(WgslType.Scalar scalar) {
        return valueOf(scalar.name());
    }

    boolean isFloat() {
        return this == ABSTRACT_FLOAT || this == F16 || this == F32 || this == F64;
    }

    boolean convertsImplicitlyTo(NumberType target) {
        return this == target || this == ABSTRACT_INT || (this == ABSTRACT_FLOAT && target.isFloat());
    }

    BigInteger minimum() {
        return this == U32 || this == U64
                ? BigInteger.ZERO
                : BigInteger.ONE.shiftLeft(bits - 1).negate();
    }

    BigInteger maximum() {
        return minimum().add(BigInteger.ONE.shiftLeft(bits)).subtract(BigInteger.ONE);
    }

    /** An integer of this type, which must hold the value. */
    Constant.Integral exact(BigInteger value, int line) {
        if (value.compareTo(minimum()) < 0 || value.compareTo(maximum()) > 0) {
            throw new WgslException(line, value + " does not fit in " + this);
        }
        return new Constant.Integral(this, value);
    }

    /** The result of integer arithmetic: concrete types wrap round, and the abstract one may not overflow. */
    Constant.Integral wrapped(BigInteger value, int line) {
        if (this == ABSTRACT_INT) {
            return exact(value, line);
        }
        return exact(
                value.subtract(minimum()).mod(BigInteger.ONE.shiftLeft(bits)).add(minimum()), line);
    }

    /** The nearest float of this type, which must be finite. */
    Constant.Real rounded(double value, int line) {
        double nearest = this == F32 ? (float) value : this == F16 ? nearestHalf(value) : value;
        if (!Double.isFinite(nearest)) {
            throw new WgslException(line, value + " does not fit in " + this);
        }
        return new Constant.Real(this, nearest);
    }

    private static double nearestHalf(double value) {
        double step = Math.scalb(1.0, Math.max(Math.getExponent(value), F16_MIN_EXPONENT) - F16_FRACTION_BITS);
        double nearest = Math.rint(value / step) * step;
        return Math.abs(nearest) > F16_MAX ? Double.POSITIVE_INFINITY : nearest;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
