package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import java.math.BigInteger;

/** Arithmetic on floats or on doubles. Floats are computed as doubles, where they are never subnormal. */
final class FloatMath {
    private final Emitter emitter;
    private final boolean isDouble;

    FloatMath(Emitter emitter, ScalarType type) {
        this.emitter = emitter;
        isDouble = type == Primitive.DOUBLE;
    }

    static boolean handles(ScalarType type) {
        return type == Primitive.FLOAT || type == Primitive.DOUBLE;
    }

    Outcome apply(Arithmetic operation, String a, String b) {
        String sign = isDouble ? "DOUBLE_SIGN" : "0x80000000u";
        return switch (operation) {
            case ADD -> compute("double_add($0, $1)", "double_abs($0) == double_abs($1)", a, b);
            case SUBTRACT -> compute("double_subtract($0, $1)", "double_abs($0) == double_abs($1)", a, b);
            case MULTIPLY -> compute("double_multiply($0, $1)", "double_is_zero($0) || double_is_zero($1)", a, b);
            case DIVIDE ->
                compute("double_divide($0, $1)", "double_is_zero($0) || !double_is_finite($1)", a, b)
                        .invalidIf(isZero(b));
            case SQRT -> compute("double_sqrt($0)", Emitter.TRUE, a, a);
            case REMAINDER -> Outcome.of(remainder(a, b)).invalidIf(isZero(b));
            case POSITIVE_REMAINDER -> positiveRemainder(a, b);
            case NEGATE -> Outcome.of(emitter.let("$0 ^ $1", a, sign));
            case ABS -> Outcome.of(emitter.let("$0 & ~$1", a, sign));
            case IS_NAN -> Outcome.of(emitter.let(isDouble ? "double_is_nan($0)" : "float_is_nan($0)", a));
            case QUOTIENT -> throw new IllegalArgumentException(operation + " of floating point");
        };
    }

    /** {@code exactlyZero} says, of the operands, when a result of zero is not an underflow. */
    private Outcome compute(String template, String exactlyZero, String a, String b) {
        String result = emitter.let(template, widen(a), widen(b));
        if (!isDouble) {
            return Outcome.of(narrow(result));
        }
        return Outcome.of(result)
                .doubtIf(
                        Flag.SUBNORMAL,
                        emitter.let("double_was_flushed($0, $1, $2, " + exactlyZero + ")", a, b, result));
    }

    private Outcome positiveRemainder(String a, String b) {
        String first = remainder(a, b);
        String negative = emitter.let("double_is_negative($0)", widen(first));
        Outcome sum = apply(Arithmetic.ADD, first, b);
        return Outcome.of(emitter.pick(negative, remainder(sum.code(), b), first))
                .invalidIf(isZero(b))
                .doubtIf(
                        Flag.SUBNORMAL,
                        emitter.both(negative, sum.doubts().getOrDefault(Flag.SUBNORMAL, Emitter.FALSE)));
    }

    private String remainder(String a, String b) {
        return narrow(emitter.let("double_remainder($0, $1)", widen(a), widen(b)));
    }

    String isZero(String value) {
        return emitter.let(isDouble ? "double_is_zero($0)" : "($0 << 1u) == 0u", value);
    }

    String widen(String value) {
        return isDouble ? value : emitter.let("float_to_double($0)", value);
    }

    String narrow(String value) {
        return isDouble ? value : emitter.let("double_to_float($0)", value);
    }

    /** The code of 10 to the power of {@code |digits|} as a double. */
    static String unitScale(int digits) {
        return Double.doubleToLongBits(BigInteger.TEN.pow(Math.abs(digits)).doubleValue()) + "lu";
    }
}
