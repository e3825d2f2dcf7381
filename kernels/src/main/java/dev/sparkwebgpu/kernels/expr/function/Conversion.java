package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** Changes a value's type. */
public enum Conversion implements StrictOperation {
    /** SQL's cast among booleans, integers, floating point and decimals, except {@link FloatText#TO_DECIMAL}. */
    NUMERIC,
    /**
     * Like {@link #NUMERIC}, for a decimal that Spark converts to a double first, which can round it up to the next
     * integer.
     */
    THROUGH_DOUBLE,
    /** The same bits as another type: a date as its days, a string as its bytes. */
    REINTERPRET,
    /** The same floating-point number, with one zero and one NaN. */
    CANONICAL;

    /** The same bits as another type. */
    public static Expr retyped(Expr value, ScalarType type) {
        return value.type().equals(type) ? value : Expr.of(REINTERPRET, type, value);
    }

    /** An integer or an interval of any width as a long. */
    public static Expr toLong(Expr value) {
        return Expr.of(NUMERIC, Primitive.LONG, value);
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value operand = operands.get(0);
        if (this == REINTERPRET) {
            return Outcome.of(operand.parts());
        }
        if (this == CANONICAL) {
            return Outcome.of(
                    emitter.let(type == Primitive.FLOAT ? "float_canonical($0)" : "double_canonical($0)", operand));
        }
        if (this == THROUGH_DOUBLE) {
            return throughDecimal(emitter, type, operand)
                    .doubtIf(Flag.PRECISION, isJustShortOfAnInteger(emitter, operand));
        }
        if (operand.type() == Primitive.BOOLEAN) {
            operand = new Value(
                    Primitive.BYTE, List.of(emitter.let("i32($0)", operand)), operand.valid(), operand.flags());
        }
        if (FloatMath.handles(operand.type())) {
            return fromFloat(emitter, type, operand);
        }
        return operand.type() instanceof FixedPoint || type instanceof FixedPoint
                ? throughDecimal(emitter, type, operand)
                : fromInteger(emitter, type, operand);
    }

    /** In the range of an int, doubles lie less than a millionth apart. */
    private static String isJustShortOfAnInteger(Emitter emitter, Value operand) {
        DecimalMath math = new DecimalMath(emitter);
        DecimalMath.Exact exact = math.exact(operand);
        DecimalMath.Exact rounded = math.rescale(exact, Math.min(exact.scale(), 6), RoundingRule.HALF_UP);
        return emitter.let(
                "any($0 != $1)",
                math.big(math.rescale(exact, 0, RoundingRule.DOWN)),
                math.big(math.rescale(rounded, 0, RoundingRule.DOWN)));
    }

    private static Outcome fromInteger(Emitter emitter, ScalarType type, Value operand) {
        return switch (type.register()) {
            case BOOL ->
                Outcome.of(emitter.let("$0 != $1()", operand, operand.register().wgsl()));
            case FLOAT ->
                Outcome.of(emitter.let(
                        "i64_to_float($0)", IntegerMath.asLong(emitter, operand.code(), operand.register())));
            case DOUBLE ->
                Outcome.of(emitter.let(
                        "i64_to_double($0)", IntegerMath.asLong(emitter, operand.code(), operand.register())));
            default -> new IntegerMath(emitter, type).narrow(operand.code(), operand.register());
        };
    }

    private static Outcome throughDecimal(Emitter emitter, ScalarType type, Value operand) {
        DecimalMath math = new DecimalMath(emitter);
        DecimalMath.Exact exact = math.exact(operand);
        if (type instanceof FixedPoint) {
            return math.fit(exact, type);
        }
        if (type == Primitive.BOOLEAN) {
            return Outcome.of(emitter.not(math.isZero(exact)));
        }
        if (FloatMath.handles(type)) {
            return Outcome.of(emitter.let(
                    type == Primitive.FLOAT
                            ? "u32(big_nearest_ratio($0, $1, 23u, 8u))"
                            : "big_nearest_ratio($0, $1, 52u, 11u)",
                    math.big(exact),
                    math.big(DecimalMath.powerOfTen(exact.scale()))));
        }
        DecimalMath.Exact whole = math.rescale(exact, 0, RoundingRule.DOWN);
        return new IntegerMath(emitter, type).narrow(whole.code(), whole.register());
    }

    private static Outcome fromFloat(Emitter emitter, ScalarType type, Value operand) {
        FloatMath math = new FloatMath(emitter, operand.type());
        if (type == Primitive.BOOLEAN) {
            return Outcome.of(emitter.not(math.isZero(operand.code())));
        }
        String wide = math.widen(operand.code());
        if (FloatMath.handles(type)) {
            return Outcome.of(new FloatMath(emitter, type).narrow(wide));
        }
        String whole = emitter.let("double_to_i64($0, DOWN)", wide);
        if (type == Primitive.LONG) {
            // Spark compares as doubles, where the largest long is 2^63.
            return Outcome.of(whole)
                    .overflowIf(emitter.let("double_abs($0) > $1lu", wide, Double.doubleToLongBits(0x1p63)));
        }
        // Java saturates to an int, and wraps from there.
        String saturated = emitter.let("i32(clamp($0, -2147483648li, 2147483647li))", whole);
        Outcome narrowed = new IntegerMath(emitter, type).narrow(saturated, Register.INT);
        return narrowed.overflowIf(
                emitter.let("i64_of_i32($0) != $1 || double_is_nan($2)", narrowed.code(), whole, wide));
    }
}
