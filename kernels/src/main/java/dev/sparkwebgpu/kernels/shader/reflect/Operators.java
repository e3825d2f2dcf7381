package dev.sparkwebgpu.kernels.shader.reflect;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** WGSL's operators on constant scalars. */
final class Operators {
    private Operators() {}

    static Constant unary(Token operator, Constant operand, int line) {
        if (operator == Token.NOT && operand instanceof Constant.Bool bool) {
            return new Constant.Bool(!bool.value());
        }
        if (operator == Token.MINUS && operand instanceof Constant.Real real) {
            return real.type().rounded(-real.value(), line);
        }
        if (operator == Token.MINUS && operand instanceof Constant.Integral integral) {
            return integral.type().wrapped(integral.value().negate(), line);
        }
        if (operator == Token.COMPLEMENT && operand instanceof Constant.Integral integral) {
            return integral.type().wrapped(integral.value().not(), line);
        }
        throw notApplicable(operator, operand.toString(), line);
    }

    static Constant binary(Token operator, Constant left, Constant right, int line) {
        boolean shift = operator == Token.SHIFT_LEFT || operator == Token.SHIFT_RIGHT;
        List<Constant> operands = shift ? List.of(left, right) : Conversions.unify(List.of(left, right), line);
        Constant result = null;
        if (operands.get(0) instanceof Constant.Integral a && operands.get(1) instanceof Constant.Integral b) {
            result = onIntegers(operator, a.type(), a.value(), b.value(), line);
        } else if (operands.get(0) instanceof Constant.Real a && operands.get(1) instanceof Constant.Real b) {
            result = onFloats(operator, a.type(), a.value(), b.value(), line);
        } else if (left instanceof Constant.Bool a && right instanceof Constant.Bool b) {
            result = onBooleans(operator, a.value(), b.value());
        }
        if (result == null) {
            throw notApplicable(operator, left + " and " + right, line);
        }
        return result;
    }

    private static @Nullable Constant onIntegers(
            Token operator, NumberType type, BigInteger a, BigInteger b, int line) {
        return switch (operator) {
            case PLUS -> type.wrapped(a.add(b), line);
            case MINUS -> type.wrapped(a.subtract(b), line);
            case TIMES -> type.wrapped(a.multiply(b), line);
            case DIVIDE -> type.exact(a.divide(divisor(b, line)), line);
            case REMAINDER -> type.exact(a.remainder(divisor(b, line)), line);
            case AND -> type.exact(a.and(b), line);
            case OR -> type.exact(a.or(b), line);
            case XOR -> type.exact(a.xor(b), line);
            case SHIFT_LEFT -> type.wrapped(a.shiftLeft(shiftCount(type, b, line)), line);
            case SHIFT_RIGHT -> type.exact(a.shiftRight(shiftCount(type, b, line)), line);
            default -> comparison(operator, a.compareTo(b));
        };
    }

    private static @Nullable Constant onFloats(Token operator, NumberType type, double a, double b, int line) {
        return switch (operator) {
            case PLUS -> type.rounded(a + b, line);
            case MINUS -> type.rounded(a - b, line);
            case TIMES -> type.rounded(a * b, line);
            case DIVIDE -> type.rounded(a / b, line);
            case REMAINDER -> type.rounded(a % b, line);
            default -> comparison(operator, a == b ? 0 : Double.compare(a, b));
        };
    }

    private static @Nullable Constant onBooleans(Token operator, boolean a, boolean b) {
        return switch (operator) {
            case AND, LOGICAL_AND -> new Constant.Bool(a && b);
            case OR, LOGICAL_OR -> new Constant.Bool(a || b);
            case EQUAL -> new Constant.Bool(a == b);
            case NOT_EQUAL -> new Constant.Bool(a != b);
            default -> null;
        };
    }

    private static @Nullable Constant comparison(Token operator, int order) {
        return switch (operator) {
            case EQUAL -> new Constant.Bool(order == 0);
            case NOT_EQUAL -> new Constant.Bool(order != 0);
            case LESS -> new Constant.Bool(order < 0);
            case LESS_OR_EQUAL -> new Constant.Bool(order <= 0);
            case GREATER -> new Constant.Bool(order > 0);
            case GREATER_OR_EQUAL -> new Constant.Bool(order >= 0);
            default -> null;
        };
    }

    private static BigInteger divisor(BigInteger value, int line) {
        if (value.signum() == 0) {
            throw new WgslException(line, "division by zero in a constant expression");
        }
        return value;
    }

    private static int shiftCount(NumberType type, BigInteger count, int line) {
        if (count.signum() < 0 || count.compareTo(BigInteger.valueOf(type.bits)) >= 0) {
            throw new WgslException(line, "cannot shift " + type + " by " + count + " bits");
        }
        return count.intValue();
    }

    private static WgslException notApplicable(Token operator, String operands, int line) {
        return new WgslException(line, "cannot apply " + operator.description + " to " + operands);
    }
}
