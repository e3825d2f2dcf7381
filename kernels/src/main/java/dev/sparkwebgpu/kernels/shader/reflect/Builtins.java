package dev.sparkwebgpu.kernels.shader.reflect;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntUnaryOperator;

/** The built-in functions that can appear in a size or an index. */
final class Builtins {
    private interface Body {
        Constant apply(List<Constant> arguments, int line);
    }

    private record Builtin(int arity, Body body) {}

    private static final Map<String, Builtin> BY_NAME = Map.ofEntries(
            Map.entry("abs", componentwise(1, Builtins::abs)),
            Map.entry("all", new Builtin(1, (x, line) -> Vectors.reduce(Token.AND, x.get(0), line))),
            Map.entry("any", new Builtin(1, (x, line) -> Vectors.reduce(Token.OR, x.get(0), line))),
            Map.entry("ceil", onFloat(Math::ceil)),
            Map.entry("clamp", componentwise(3, Builtins::clamp)),
            Map.entry("countLeadingZeros", onBits(Integer::numberOfLeadingZeros)),
            Map.entry("countOneBits", onBits(Integer::bitCount)),
            Map.entry("countTrailingZeros", onBits(Integer::numberOfTrailingZeros)),
            Map.entry("dot", new Builtin(2, Builtins::dot)),
            Map.entry("exp2", onFloat(x -> Math.pow(2, x))),
            Map.entry("firstLeadingBit", componentwise(1, Builtins::firstLeadingBit)),
            Map.entry("firstTrailingBit", onBits(x -> x == 0 ? -1 : Integer.numberOfTrailingZeros(x))),
            Map.entry("floor", onFloat(Math::floor)),
            Map.entry("log2", onFloat(Builtins::log2)),
            Map.entry("max", componentwise(2, (x, line) -> pick(Token.GREATER, x.get(0), x.get(1), line))),
            Map.entry("min", componentwise(2, (x, line) -> pick(Token.LESS, x.get(0), x.get(1), line))),
            Map.entry("pow", componentwise(2, Builtins::pow)),
            Map.entry("reverseBits", onBits(Integer::reverse)),
            Map.entry("round", onFloat(Math::rint)),
            Map.entry("select", componentwise(3, Builtins::select)),
            Map.entry("sign", componentwise(1, Builtins::sign)),
            Map.entry("sqrt", onFloat(Math::sqrt)),
            Map.entry("trunc", onFloat(x -> x < 0 ? Math.ceil(x) : Math.floor(x))));

    private Builtins() {}

    static Constant call(String name, List<Constant> arguments, int line) {
        Builtin builtin = BY_NAME.get(name);
        if (builtin == null) {
            throw new WgslException(line, "cannot evaluate " + name + "() in a size or an index");
        }
        if (arguments.size() != builtin.arity()) {
            throw new WgslException(
                    line, name + "() has " + arguments.size() + " arguments, but takes " + builtin.arity());
        }
        return builtin.body().apply(arguments, line);
    }

    private static Builtin componentwise(int arity, Body body) {
        return new Builtin(
                arity,
                (arguments, line) -> Vectors.componentwise(
                        arguments, line, scalars -> body.apply(Conversions.unify(scalars, line), line)));
    }

    private static Builtin onFloat(DoubleUnaryOperator function) {
        return componentwise(1, (x, line) -> {
            Constant.Real real = real(x.get(0), line);
            return real.type().rounded(function.applyAsDouble(real.value()), line);
        });
    }

    private static Builtin onBits(IntUnaryOperator function) {
        return componentwise(1, (x, line) -> {
            Constant.Integral word = word(x.get(0), line);
            return word.type()
                    .wrapped(BigInteger.valueOf(function.applyAsInt(word.value().intValue())), line);
        });
    }

    private static Constant abs(List<Constant> x, int line) {
        return x.get(0) instanceof Constant.Numeric number && Conversions.toDouble(number) >= 0
                ? number
                : Operators.unary(Token.MINUS, x.get(0), line);
    }

    private static Constant sign(List<Constant> x, int line) {
        if (x.get(0) instanceof Constant.Integral integral) {
            return integral.type().exact(BigInteger.valueOf(integral.value().signum()), line);
        }
        Constant.Real real = real(x.get(0), line);
        // WGSL says 0 for a zero, but the compiler's value is the one that sizes the workgroup.
        return real.type().rounded(Math.copySign(1, real.value()), line);
    }

    private static Constant clamp(List<Constant> x, int line) {
        return pick(Token.LESS, pick(Token.GREATER, x.get(0), x.get(1), line), x.get(2), line);
    }

    private static Constant pick(Token comparison, Constant a, Constant b, int line) {
        return Operators.binary(comparison, a, b, line).equals(new Constant.Bool(true)) ? a : b;
    }

    private static Constant select(List<Constant> x, int line) {
        if (x.get(2) instanceof Constant.Bool condition) {
            return x.get(condition.value() ? 1 : 0);
        }
        throw new WgslException(line, "the condition of select() must be a bool, not " + x.get(2));
    }

    private static Constant dot(List<Constant> x, int line) {
        return Vectors.reduce(Token.PLUS, Vectors.binary(Token.TIMES, x, line), line);
    }

    private static Constant pow(List<Constant> x, int line) {
        Constant.Real base = real(x.get(0), line);
        return base.type().rounded(Math.pow(base.value(), real(x.get(1), line).value()), line);
    }

    /** BigInteger's bit length ignores the sign bits of a negative number, just as WGSL does here. */
    private static Constant firstLeadingBit(List<Constant> x, int line) {
        Constant.Integral word = word(x.get(0), line);
        return word.type().wrapped(BigInteger.valueOf(word.value().bitLength() - 1L), line);
    }

    /** Exact for powers of two, which log(x) / log(2) is not. */
    private static double log2(double x) {
        int exponent = Math.getExponent(x);
        return exponent + Math.log(Math.scalb(x, -exponent)) / Math.log(2);
    }

    private static Constant.Real real(Constant value, int line) {
        if (value instanceof Constant.Integral integral && integral.type() == NumberType.ABSTRACT_INT) {
            return NumberType.ABSTRACT_FLOAT.rounded(integral.value().doubleValue(), line);
        }
        if (value instanceof Constant.Real real) {
            return real;
        }
        throw new WgslException(line, "expected a float, not " + value);
    }

    private static Constant.Integral word(Constant value, int line) {
        if (Conversions.concrete(value, line) instanceof Constant.Integral integral
                && integral.type().bits == Integer.SIZE) {
            return integral;
        }
        throw new WgslException(line, "expected a 32-bit integer, not " + value);
    }
}
