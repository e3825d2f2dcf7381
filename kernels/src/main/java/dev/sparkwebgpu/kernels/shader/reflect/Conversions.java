package dev.sparkwebgpu.kernels.shader.reflect;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Converts constants from one type to another. */
final class Conversions {
    private Conversions() {}

    /** The conversion that {@code u32(x)} and its like ask for. */
    static Constant explicit(Constant value, WgslType.Scalar target, int line) {
        if (value instanceof Constant.Bool bool) {
            BigInteger number = bool.value() ? BigInteger.ONE : BigInteger.ZERO;
            return explicit(new Constant.Integral(NumberType.U32, number), target, line);
        }
        if (!(value instanceof Constant.Numeric number)) {
            throw mismatch(value, target, line);
        }
        return target == WgslType.Scalar.BOOL
                ? new Constant.Bool(toDouble(number) != 0)
                : convert(number, NumberType.of(target), line);
    }

    /** Gives abstract numbers the type of the place they go to. */
    static Constant implicit(Constant value, WgslType target, int line) {
        if (value instanceof Constant.Bool && target == WgslType.Scalar.BOOL) {
            return value;
        }
        if (value instanceof Constant.Numeric number
                && target instanceof WgslType.Scalar scalar
                && scalar != WgslType.Scalar.BOOL
                && number.type().convertsImplicitlyTo(NumberType.of(scalar))) {
            return convert(number, NumberType.of(scalar), line);
        }
        if (value instanceof Constant.Vector vector
                && target instanceof WgslType.Vector type
                && vector.components().size() == type.length()) {
            return new Constant.Vector(vector.components().stream()
                    .map(component -> implicit(component, type.element(), line))
                    .toList());
        }
        if (value instanceof Constant.Aggregate aggregate && fits(aggregate, target)) {
            return new Constant.Aggregate(target, aggregate.parts());
        }
        throw mismatch(value, target, line);
    }

    /** Gives an abstract number the type it has when nothing says otherwise. */
    static Constant concrete(Constant value, int line) {
        if (value instanceof Constant.Numeric number && number.type() == NumberType.ABSTRACT_INT) {
            return convert(number, NumberType.I32, line);
        }
        if (value instanceof Constant.Numeric number && number.type() == NumberType.ABSTRACT_FLOAT) {
            return convert(number, NumberType.F32, line);
        }
        return value;
    }

    /** Converts the numbers among the values to the one type that they all convert to. */
    static List<Constant> unify(List<Constant> values, int line) {
        NumberType common = NumberType.ABSTRACT_INT;
        for (Constant value : values) {
            if (value instanceof Constant.Numeric number && !number.type().convertsImplicitlyTo(common)) {
                if (!common.convertsImplicitlyTo(number.type())) {
                    throw new WgslException(line, "cannot mix " + common + " and " + number.type());
                }
                common = number.type();
            }
        }
        List<Constant> unified = new ArrayList<>();
        for (Constant value : values) {
            unified.add(value instanceof Constant.Numeric number ? convert(number, common, line) : value);
        }
        return unified;
    }

    static double toDouble(Constant.Numeric number) {
        return number instanceof Constant.Integral integral
                ? integral.value().doubleValue()
                : ((Constant.Real) number).value();
    }

    private static Constant convert(Constant.Numeric number, NumberType target, int line) {
        if (target.isFloat()) {
            return target.rounded(toDouble(number), line);
        }
        if (number instanceof Constant.Integral integral) {
            return number.type() == NumberType.ABSTRACT_INT
                    ? target.exact(integral.value(), line)
                    : target.wrapped(integral.value(), line);
        }
        BigInteger truncated = new BigDecimal(toDouble(number)).toBigInteger();
        return target.exact(truncated.max(target.minimum()).min(largestExact(target, number.type())), line);
    }

    /** A float is clamped to the largest integer that both types hold exactly. */
    private static BigInteger largestExact(NumberType integer, NumberType real) {
        int significantBits = real == NumberType.F32 ? 24 : 53;
        int inexactBits = Math.max(integer.maximum().bitLength() - significantBits, 0);
        return integer.maximum().shiftRight(inexactBits).shiftLeft(inexactBits);
    }

    private static boolean fits(Constant.Aggregate value, WgslType target) {
        if (value.type() == null) {
            return target instanceof WgslType.FixedArray array
                    && array.length() == value.parts().size();
        }
        // By spelling, since comparing structs member by member can take exponential time.
        return value.type().toString().equals(target.toString());
    }

    private static WgslException mismatch(Constant value, WgslType target, int line) {
        String from = value instanceof Constant.Numeric number ? number.type().toString() : value.toString();
        return new WgslException(line, "cannot convert " + from + " to " + target);
    }
}
