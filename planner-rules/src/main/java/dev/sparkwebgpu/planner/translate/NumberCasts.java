package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.FloatText;
import dev.sparkwebgpu.runtime.column.Datums;
import java.util.List;

/** Casts among booleans and numbers. */
final class NumberCasts {
    private static final int DIGITS_OF_A_DOUBLE = 15;
    private static final FixedPoint ANY_LONG = new FixedPoint(19, 0);
    private static final FixedPoint ANY_LONG_IN_MILLIONTHS = new FixedPoint(19, 6);
    private static final Expr INFINITY = ofDouble(Double.POSITIVE_INFINITY);

    private NumberCasts() {}

    static Expr convert(Expr number, ScalarType type, ErrorMode mode) {
        if (ArithmeticRules.isFloat(number.type()) && type instanceof FixedPoint) {
            // Even ANSI rules make null of NaN and the infinities.
            return new Expr(FloatText.TO_DECIMAL, type, mode, List.of(finiteDouble(number)));
        }
        if (ArithmeticRules.isFloat(type) || type == Primitive.BOOLEAN) {
            return Expr.of(Conversion.NUMERIC, type, number);
        }
        boolean throughDouble = mode != ErrorMode.LEGACY
                && number.type() instanceof FixedPoint decimal
                && decimal.precision() > DIGITS_OF_A_DOUBLE
                && type.register() == Register.INT;
        return new Expr(throughDouble ? Conversion.THROUGH_DOUBLE : Conversion.NUMERIC, type, mode, List.of(number));
    }

    static Expr toDouble(Expr number) {
        return Expr.of(Conversion.NUMERIC, Primitive.DOUBLE, number);
    }

    /** A float or a double as a double, or null if it is not finite. */
    static Expr finiteDouble(Expr number) {
        Expr wide = toDouble(number);
        return (Expr) Terms.onlyIf(
                Expr.test(Comparison.LESS, Expr.of(Arithmetic.ABS, Primitive.DOUBLE, wide), INFINITY), wide);
    }

    /** Microseconds as an exact decimal number of seconds. */
    static Expr decimalSeconds(Expr micros) {
        return Conversion.retyped(Expr.of(Conversion.NUMERIC, ANY_LONG, micros), ANY_LONG_IN_MILLIONTHS);
    }

    static Expr ofDouble(double value) {
        return Constant.of(Primitive.DOUBLE, Datums.of(value, Primitive.DOUBLE));
    }
}
