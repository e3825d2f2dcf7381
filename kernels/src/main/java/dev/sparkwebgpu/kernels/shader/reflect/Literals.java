package dev.sparkwebgpu.kernels.shader.reflect;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the value of a literal. */
final class Literals {
    private static final Pattern INTEGER = Pattern.compile("(?:0[xX](\\p{XDigit}+)|(0|[1-9]\\d*))(i|u|li|lu|)");
    private static final Pattern DECIMAL_FLOAT =
            Pattern.compile("((?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)(f|h|lf|)");
    private static final Pattern HEXADECIMAL_FLOAT = Pattern.compile(
            "(0[xX](?:\\p{XDigit}++\\.?+\\p{XDigit}*+|\\.\\p{XDigit}++))(?:([pP][+-]?\\d++)(f|h|lf|))?");

    /** More digits than any integer type holds. Parsing takes quadratic time, so longer ones are not tried. */
    private static final int MAX_INTEGER_CHARS = 100;

    private Literals() {}

    static Constant read(Expression.Literal literal) {
        String text = literal.text();
        int line = literal.line();
        if (text.equals("true") || text.equals("false")) {
            return new Constant.Bool(text.equals("true"));
        }
        Matcher integer = INTEGER.matcher(text);
        if (integer.matches()) {
            if (text.length() > MAX_INTEGER_CHARS) {
                throw new WgslException(line, "an integer literal has " + text.length() + " characters");
            }
            BigInteger value =
                    integer.group(1) != null ? new BigInteger(integer.group(1), 16) : new BigInteger(integer.group(2));
            return type(integer.group(3), NumberType.ABSTRACT_INT).exact(value, line);
        }
        Matcher decimal = DECIMAL_FLOAT.matcher(text);
        // Digits alone get here only with a leading zero, which WGSL forbids.
        if (decimal.matches() && !text.chars().allMatch(Character::isDigit)) {
            return real(decimal.group(1), decimal.group(2), line);
        }
        Matcher hexadecimal = HEXADECIMAL_FLOAT.matcher(text);
        if (hexadecimal.matches()) {
            return hexadecimal.group(2) == null
                    ? real(hexadecimal.group(1) + "p0", "", line)
                    : real(hexadecimal.group(1) + hexadecimal.group(2), hexadecimal.group(3), line);
        }
        throw new WgslException(line, "'" + text + "' is not a valid number");
    }

    private static Constant real(String digits, String suffix, int line) {
        return type(suffix, NumberType.ABSTRACT_FLOAT).rounded(Double.parseDouble(digits), line);
    }

    private static NumberType type(String suffix, NumberType withoutSuffix) {
        return switch (suffix) {
            case "i" -> NumberType.I32;
            case "u" -> NumberType.U32;
            case "li" -> NumberType.I64;
            case "lu" -> NumberType.U64;
            case "h" -> NumberType.F16;
            case "f" -> NumberType.F32;
            case "lf" -> NumberType.F64;
            default -> withoutSuffix;
        };
    }
}
