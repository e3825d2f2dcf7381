package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.DecimalUnits;
import dev.sparkwebgpu.kernels.expr.function.Parsing;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import dev.sparkwebgpu.runtime.spark.CastVersions;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Casts between a timestamp with a time zone and text or a number. A number counts seconds from the epoch. */
final class TimestampCasts {
    private static final Expr SECOND = Literals.micros(ChronoUnit.SECONDS);
    private static final Expr SECOND_AS_DOUBLE = NumberCasts.ofDouble(1e6);
    private static final WgslFunction SATURATED_PRODUCT =
            WgslFunction.of("select($0 * $1, ($0 >> 63u) ^ 0x7FFFFFFFFFFFFFFFli, i64_product_overflows($0, $1))");

    private TimestampCasts() {}

    /** An offset in the text takes the place of the clock's zone. */
    static Expr fromText(Expr text, WallClock clock, ErrorMode mode) {
        Expr reading = new Expr(Parsing.ZONED_READING, Primitive.TIMESTAMP_NTZ, mode, List.of(text));
        Expr offset = Expr.of(Parsing.OFFSET, Primitive.LONG, text);
        return (Expr) Terms.ifElse(
                Terms.isPresent(offset),
                Expr.of(Arithmetic.SUBTRACT, Primitive.TIMESTAMP, reading, offset),
                clock.instant(reading));
    }

    static Expr fromNumber(Expr number, ErrorMode mode) {
        if (number.type() == Primitive.BOOLEAN) {
            // True is one microsecond.
            return Expr.of(Conversion.NUMERIC, Primitive.TIMESTAMP, number);
        }
        if (number.type() instanceof FixedPoint) {
            // An overflow wraps, even under ANSI rules.
            return Expr.of(DecimalUnits.TRUNCATED, Primitive.TIMESTAMP, number, SECOND);
        }
        if (!ArithmeticRules.isFloat(number.type())) {
            return Expr.of(SATURATED_PRODUCT, Primitive.TIMESTAMP, Conversion.toLong(number), SECOND);
        }
        Expr seconds = mode == ErrorMode.LEGACY ? NumberCasts.finiteDouble(number) : NumberCasts.toDouble(number);
        Expr micros = Expr.of(Arithmetic.MULTIPLY, Primitive.DOUBLE, seconds, SECOND_AS_DOUBLE);
        return Conversion.retyped(NumberCasts.convert(micros, Primitive.LONG, mode), Primitive.TIMESTAMP);
    }

    static Expr toNumber(Expr timestamp, ScalarType type, ErrorMode mode) {
        if (type == Primitive.BOOLEAN) {
            return Expr.of(Conversion.NUMERIC, type, timestamp);
        }
        if (type instanceof FixedPoint && CastVersions.TIMESTAMP_TO_DECIMAL_IS_EXACT) {
            return NumberCasts.convert(NumberCasts.decimalSeconds(timestamp), type, mode);
        }
        if (type instanceof FixedPoint || ArithmeticRules.isFloat(type)) {
            Expr seconds =
                    Expr.of(Arithmetic.DIVIDE, Primitive.DOUBLE, NumberCasts.toDouble(timestamp), SECOND_AS_DOUBLE);
            return NumberCasts.convert(seconds, type, mode);
        }
        Expr seconds = TimestampRules.wholeUnits(timestamp, ChronoUnit.SECONDS);

        return type == Primitive.LONG
                ? seconds
                : NumberCasts.convert(
                        seconds,
                        type,
                        mode == ErrorMode.ANSI || CastVersions.TIMESTAMP_TO_INTEGER_WRAPS ? mode : ErrorMode.TRY);
    }
}
