package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.Value;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Exact decimal arithmetic. The types bound each step's digits: up to 18 it uses 64 bits, and past that 256. */
final class DecimalMath {
    static final int DIGITS_KEPT_BY_NEGATION = 34;
    static final int MOST_DIGITS = 38;
    private static final int BIG_DIGITS = 76;
    private static final int LIMBS = 4;

    /** The code of an unscaled value that is below 10 to the power of {@code digits} in magnitude. */
    record Exact(String code, int digits, int scale) {
        Register register() {
            return digits > FixedPoint.LONG_DIGITS ? Register.BIG : Register.LONG;
        }

        boolean isBig() {
            return register() == Register.BIG;
        }
    }

    private final Emitter emitter;

    DecimalMath(Emitter emitter) {
        this.emitter = emitter;
    }

    /** Reads a decimal, or an integer of any width. */
    Exact exact(Value value) {
        if (value.type() instanceof FixedPoint decimal) {
            return new Exact(value.code(), decimal.precision(), decimal.scale());
        }
        int digits = Long.toUnsignedString(1L << (value.type().bits() - 1)).length();
        return new Exact(
                emitter.let(value.register() == Register.LONG ? "big_of($0)" : "i64_of_i32($0)", value), digits, 0);
    }

    Outcome apply(Arithmetic operation, ScalarType type, Value left, Value right) {
        Exact a = exact(left);
        Exact b = exact(right);
        return switch (operation) {
            case ADD -> fit(add(a, b), type);
            case SUBTRACT -> fit(add(a, negate(b)), type);
            case MULTIPLY -> fit(multiply(a, b), type);
            case DIVIDE -> divide(a, b, (FixedPoint) type);
            case QUOTIENT -> quotient(a, b);
            case REMAINDER -> withinContext(fit(remainder(a, b), type), a, b);
            case POSITIVE_REMAINDER -> withinContext(fit(positiveRemainder(a, b), type), a, b);
            case NEGATE -> negatedIf(Emitter.TRUE, a);
            case ABS -> negatedIf(isNegative(a), a);
            case SQRT, IS_NAN -> throw new IllegalArgumentException(operation + " of a decimal");
        };
    }

    /** Spark rounds a value as it negates it, to a number of digits that depends on where the value came from. */
    private Outcome negatedIf(String condition, Exact value) {
        return Outcome.of(emitter.pick(condition, negate(value).code(), value.code()))
                .doubtIf(Flag.PRECISION, emitter.both(condition, exceeds(value, DIGITS_KEPT_BY_NEGATION)));
    }

    /** Rounds half up to a decimal type. A value with too many digits is invalid. */
    Outcome fit(Exact value, ScalarType type) {
        FixedPoint decimal = (FixedPoint) type;
        Exact rounded = rescale(value, decimal.scale(), RoundingRule.HALF_UP);
        return Outcome.of(withDigits(rounded, decimal.precision()).code())
                .invalidIf(exceeds(rounded, decimal.precision()));
    }

    Exact rescale(Exact value, int scale, RoundingRule rule) {
        if (scale >= value.scale()) {
            return scaleUp(value, scale);
        }
        int dropped = value.scale() - scale;
        String quotient = divideRounded(value, powerOfTen(dropped), rule);
        Exact wide = new Exact(quotient, Math.max(value.digits(), dropped + 1), scale);
        return withDigits(wide, Math.max(value.digits() - dropped, 0) + 1);
    }

    private Exact scaleUp(Exact value, int scale) {
        if (scale == value.scale()) {
            return value;
        }
        int added = Math.min(scale - value.scale(), MOST_DIGITS);
        int digits = value.digits() + added;
        return scaleUp(new Exact(product(value, powerOfTen(added), digits), digits, value.scale() + added), scale);
    }

    private Exact add(Exact a, Exact b) {
        int scale = Math.max(a.scale(), b.scale());
        Exact left = scaleUp(a, scale);
        Exact right = scaleUp(b, scale);
        int digits = Math.max(left.digits(), right.digits()) + 1;
        return new Exact(binary("$0 + $1", "big_add($0, $1)", left, right, digits), digits, scale);
    }

    private Exact negate(Exact value) {
        String code = emitter.let(value.isBig() ? "big_with_sign($0, true)" : "0li - $0", value.code());
        return new Exact(code, value.digits(), value.scale());
    }

    private Exact multiply(Exact a, Exact b) {
        int digits = a.digits() + b.digits();
        return new Exact(product(a, b, digits), digits, a.scale() + b.scale());
    }

    private String product(Exact a, Exact b, int digits) {
        if (a.isBig() || b.isBig()) {
            return emitter.let("big_multiply($0, $1)", big(a), big(b));
        }
        return emitter.let(digits > FixedPoint.LONG_DIGITS ? "big_of_product($0, $1)" : "$0 * $1", a.code(), b.code());
    }

    private Outcome divide(Exact a, Exact b, FixedPoint type) {
        int shift = type.scale() + b.scale() - a.scale();
        Exact dividend = scaleUp(a, a.scale() + Math.max(shift, 0));
        Exact divisor = scaleUp(b, b.scale() - Math.min(shift, 0));
        String quotient = divideRounded(dividend, divisor, RoundingRule.HALF_UP);
        Outcome fitted = fit(new Exact(quotient, Math.max(dividend.digits(), divisor.digits()), type.scale()), type);
        // A dividend past 256 bits gives a quotient past 38 digits, whatever the divisor.
        return fitted.invalidIf(emitter.any(List.of(fitted.invalid(), isZero(b), exceeds(a, BIG_DIGITS - shift))));
    }

    private Outcome quotient(Exact a, Exact b) {
        Exact whole = wholeQuotient(a, b);
        return withinContext(
                Outcome.of(withDigits(whole, FixedPoint.LONG_DIGITS).code()), a, b);
    }

    private Exact wholeQuotient(Exact a, Exact b) {
        Exact dividend = scaleUp(a, Math.max(a.scale(), b.scale()));
        Exact divisor = scaleUp(b, dividend.scale());
        return new Exact(
                divideRounded(dividend, divisor, RoundingRule.DOWN), Math.max(dividend.digits(), divisor.digits()), 0);
    }

    /** Spark finds a remainder through a quotient of limited precision, and fails in its own way past that. */
    private Outcome withinContext(Outcome outcome, Exact a, Exact b) {
        Outcome defined = outcome.invalidIf(emitter.any(List.of(outcome.invalid(), isZero(b))));
        if (quotientFits(a.digits(), a.scale(), b.scale())) {
            return defined;
        }
        return defined.doubtIf(
                Flag.PRECISION, emitter.both(emitter.not(isZero(b)), exceeds(wholeQuotient(a, b), MOST_DIGITS)));
    }

    static boolean quotientFits(int digits, int scale, int divisorScale) {
        return digits + Math.max(divisorScale - scale, 0) <= MOST_DIGITS;
    }

    private Exact remainder(Exact a, Exact b) {
        Exact dividend = scaleUp(a, Math.max(a.scale(), b.scale()));
        Exact divisor = scaleUp(b, dividend.scale());
        int digits = Math.max(dividend.digits(), divisor.digits());
        String code = binary("i64_remainder($0, $1)", "big_remainder($0, $1)", dividend, divisor, digits);
        return withDigits(new Exact(code, digits, dividend.scale()), divisor.digits());
    }

    private Exact positiveRemainder(Exact a, Exact b) {
        Exact first = remainder(a, b);
        Exact second = remainder(add(first, b), b);
        return new Exact(emitter.pick(isNegative(first), second.code(), first.code()), first.digits(), first.scale());
    }

    private String divideRounded(Exact a, Exact b, RoundingRule rule) {
        String call = "_divide_rounded($0, $1, " + rule + ")";
        return binary("i64" + call, "big" + call, a, b, Math.max(a.digits(), b.digits()));
    }

    private String binary(String forLong, String forBig, Exact a, Exact b, int digits) {
        return digits > FixedPoint.LONG_DIGITS
                ? emitter.let(forBig, big(a), big(b))
                : emitter.let(forLong, a.code(), b.code());
    }

    /** The condition that a value has more than this many digits. */
    String exceeds(Exact value, int digits) {
        if (value.digits() <= digits) {
            return Emitter.FALSE;
        }
        return binary(
                "i64_magnitude($0) >= u64($1)",
                "!big_less(big_abs($0), $1)",
                value,
                powerOfTen(digits),
                value.digits());
    }

    String isZero(Exact value) {
        return emitter.let(value.isBig() ? "big_is_zero($0)" : "$0 == 0li", value.code());
    }

    private String isNegative(Exact value) {
        return emitter.let(value.isBig() ? "big_is_negative($0)" : "$0 < 0li", value.code());
    }

    /** Changes the bound on a value's digits, and its register with it. */
    private Exact withDigits(Exact value, int digits) {
        if (digits > FixedPoint.LONG_DIGITS) {
            return new Exact(big(value), digits, value.scale());
        }
        return new Exact(
                value.isBig() ? emitter.let("big_low($0)", value.code()) : value.code(), digits, value.scale());
    }

    String big(Exact value) {
        return value.isBig() ? value.code() : emitter.let("big_of($0)", value.code());
    }

    static Exact powerOfTen(int exponent) {
        BigInteger power = BigInteger.TEN.pow(exponent);
        String code = exponent < FixedPoint.LONG_DIGITS
                ? power + "li"
                : IntStream.range(0, LIMBS)
                        .mapToObj(limb -> Long.toUnsignedString(
                                        power.shiftRight(limb * Long.SIZE).longValue()) + "lu")
                        .collect(Collectors.joining(", ", "Big(", ")"));
        return new Exact(code, exponent + 1, 0);
    }
}
