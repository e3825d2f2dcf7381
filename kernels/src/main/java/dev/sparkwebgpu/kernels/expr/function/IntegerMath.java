package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Outcome;

/** Arithmetic in one integer type. Results wrap, and say when they did. */
final class IntegerMath {
    private final Emitter emitter;
    private final ScalarType type;
    private final String wgsl;
    private final String zero;

    IntegerMath(Emitter emitter, ScalarType type) {
        this.emitter = emitter;
        this.type = type;
        wgsl = type.register().wgsl();
        zero = wgsl + "()";
    }

    Outcome apply(Arithmetic operation, String a, String b) {
        return switch (operation) {
            case ADD -> wrapping(emitter.let("$0 + $1", a, b), "(($0 ^ $2) & ($1 ^ $2)) < $3", a, b);
            case SUBTRACT -> wrapping(emitter.let("$0 - $1", a, b), "(($0 ^ $1) & ($0 ^ $2)) < $3", a, b);
            case MULTIPLY -> wrapping(emitter.let("$0 * $1", a, b), wgsl + "_product_overflows($0, $1)", a, b);
            case NEGATE -> apply(Arithmetic.SUBTRACT, zero, a);
            case ABS -> wrapping(emitter.let("select($0, $1 - $0, $0 < $1)", a, zero), "$2 < $3", a, a);
            case QUOTIENT ->
                wrapping(emitter.let("$0_divide($1, $2)", wgsl, a, b), "($0 & $1 & $2) < $3", a, b)
                        .invalidIf(isZero(b));
            case REMAINDER -> Outcome.of(remainder(a, b)).invalidIf(isZero(b));
            case POSITIVE_REMAINDER -> {
                String first = remainder(a, b);
                String second = remainder(emitter.let("$0 + $1", first, b), b);
                yield Outcome.of(emitter.let("select($0, $1, $0 < $2)", first, second, zero))
                        .invalidIf(isZero(b));
            }
            case DIVIDE, SQRT, IS_NAN -> throw new IllegalArgumentException(operation + " of " + type);
        };
    }

    /** {@code overflow} is a template over the operands, the result and zero. Narrow types need none. */
    private Outcome wrapping(String result, String overflow, String a, String b) {
        return type.bits() < Integer.SIZE
                ? narrow(result, type.register())
                : Outcome.of(result).overflowIf(emitter.let(overflow, a, b, result, zero));
    }

    /** Keeps the low bits of an integer, as a Java cast does. */
    Outcome narrow(String value, Register from) {
        if (from == Register.BIG) {
            Outcome low = narrow(emitter.let("big_low($0)", value), Register.LONG);
            return low.overflowIf(
                    emitter.let("any(big_of($0) != $1)", asLong(emitter, low.code(), type.register()), value));
        }
        String converted =
                type.register() == Register.LONG ? asLong(emitter, value, from) : emitter.let("i32($0)", value);
        if (type.bits() < Integer.SIZE) {
            converted = emitter.let("($0 << $1u) >> $1u", converted, Integer.SIZE - type.bits());
        }
        boolean widens = type.bits() >= (from == Register.LONG ? Long.SIZE : Integer.SIZE);
        return Outcome.of(converted)
                .overflowIf(
                        widens
                                ? Emitter.FALSE
                                : emitter.let(
                                        "$0 != $1",
                                        from == Register.LONG ? asLong(emitter, converted, Register.INT) : converted,
                                        value));
    }

    static String asLong(Emitter emitter, String value, Register from) {
        return from == Register.LONG ? value : emitter.let("i64_of_i32($0)", value);
    }

    private String remainder(String a, String b) {
        return emitter.let("$0_remainder($1, $2)", wgsl, a, b);
    }

    private String isZero(String value) {
        return emitter.let("$0 == $1", value, zero);
    }
}
