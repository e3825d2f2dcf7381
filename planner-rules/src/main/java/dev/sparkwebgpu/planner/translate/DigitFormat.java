package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ONE;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.equal;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.greatest;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.plus;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.CharacterMapping;
import dev.sparkwebgpu.kernels.expr.function.CharacterTable;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Doubt;
import dev.sparkwebgpu.kernels.expr.function.Failure;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.function.Parsing;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.ToNumberParser;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/**
 * A format of {@code to_char} and {@code to_number}, such as {@code S$999,990.00}. Spark has checked it.
 *
 * @param whole the digits and commas before the point
 * @param places the number of digits after it
 */
record DigitFormat(String text, String prefix, String whole, boolean hasPoint, int places, String suffix) {
    private static final Pattern USUAL = Pattern.compile("((?:S|MI)?\\$?)([09][09,]*)(\\.([09]*))?(S|MI|PR|)");
    private static final int FIRST_DIGIT = 128;

    /** Empty for a format with no digit before the point, with two signs, or with more digits than a decimal has. */
    static Optional<DigitFormat> of(Expression literal) {
        if (!Literals.isLiteral(literal)) {
            return Optional.empty();
        }
        String text = Literals.textOf(literal)
                .toUpperCase(Locale.ROOT)
                .replace('G', ',')
                .replace('D', '.');
        Matcher parts = USUAL.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        return Optional.of(new DigitFormat(
                        text,
                        parts.group(1),
                        parts.group(2),
                        parts.group(3) != null,
                        Objects.requireNonNullElse(parts.group(4), "").length(),
                        parts.group(5)))
                .filter(format -> format.prefix.replace("$", "").isEmpty() || format.suffix.isEmpty())
                .filter(format -> format.wholeDigits() + format.places <= DecimalType.MAX_PRECISION())
                .filter(format -> RegexRules.hasProgram(format.grammar()));
    }

    private int wholeDigits() {
        return whole.replace(",", "").length();
    }

    /** The layout of a number depends only on its sign and on how many digits it has, so a table holds Spark's own for each. */
    Expr write(Expr number) {
        Expr fitted = NumberCasts.convert(number, new FixedPoint(wholeDigits() + places, places), ErrorMode.TRY);
        Expr fits = Expr.test(Logic.IS_SAME, NumberCasts.convert(fitted, number.type(), ErrorMode.TRY), number);
        Expr digits = NumberText.unsigned(
                NumberText.plain(Conversion.retyped(fitted, new FixedPoint(wholeDigits() + places, 0))));
        Expr count = ifElse(equal(digits, Texts.of("0")), ZERO, Texts.byteCount(digits));
        Expr size =
                ifElse(fits, greatest(minus(count, Constant.ofInt(places)), ZERO), Constant.ofInt(wholeDigits() + 1));

        // An angle bracket and its blank twin make a layout one character longer than the format.
        int width = text.length() + 1;
        ByteBuffer table = ByteBuffer.allocate(2 * (wholeDigits() + 2) * width);
        for (int layout = 0; layout < 2 * (wholeDigits() + 2); layout++) {
            table.put(layout * width, layout(layout / 2, layout % 2 == 1));
        }
        Expr row = plus(plus(size, size), ifElse(NumberText.hasMinus(NumberText.plain(number)), ONE, ZERO));
        Expr layout = Texts.bytes(
                Constant.of(Primitive.BINARY, Datum.of(table.array())),
                Expr.of(Arithmetic.MULTIPLY, Primitive.INT, row, Constant.ofInt(width)),
                Constant.ofInt(width));
        return Indexes.ifPresent(
                List.of(number),
                Loops.joined(
                        Constant.ofInt(width),
                        at -> {
                            Expr code = Texts.byteAt(layout, at);
                            Expr offset = minus(minus(count, ONE), minus(code, Constant.ofInt(FIRST_DIGIT)));
                            return (Expr) Terms.caseWhen(
                                    List.of(
                                            equal(code, ZERO),
                                            less(code, Constant.ofInt(FIRST_DIGIT)),
                                            less(offset, ZERO)),
                                    List.of(
                                            Texts.EMPTY,
                                            Texts.bytes(layout, at, ONE),
                                            Texts.of("0"),
                                            Texts.bytes(digits, offset, ONE)));
                        },
                        Texts.EMPTY));
    }

    /** Spark's text for a number of so many whole digits, with a code in the place of each digit. Codes count from the right. */
    private byte[] layout(int size, boolean isNegative) {
        BigDecimal ones = new BigDecimal(new BigInteger("0" + "1".repeat(size + places)), places);
        byte[] layout = new ToNumberParser(text, true)
                .format(Decimal.apply(isNegative ? ones.negate() : ones))
                .getBytes();
        int code = FIRST_DIGIT;
        for (int at = layout.length - 1; at >= 0; at--) {
            if (layout[at] == '1') {
                layout[at] = (byte) code++;
            }
        }
        return layout;
    }

    /** Spark also skips blanks and takes the digits of other scripts, so text with those is doubted. */
    Expr read(Expr given, FixedPoint type, boolean failsOnError) {
        Expr matches = RegexRules.finds(given, grammar());
        CharacterTable marks = new CharacterTable();
        "+-<>$,".chars().forEach(mark -> marks.replace(mark, ""));
        Expr magnitude = Expr.of(
                CharacterMapping.TRANSLATE, Primitive.STRING, given, Constant.of(Primitive.BINARY, marks.build()));
        Expr isNegative = Expr.test(Logic.OR, Texts.contains(given, "-"), Texts.contains(given, "<"));
        Expr number = new Expr(
                Parsing.DECIMAL,
                type,
                ErrorMode.TRY,
                List.of(Texts.concat(ifElse(isNegative, Texts.of("-"), Texts.EMPTY), magnitude)));
        Expr isKnown =
                ifElse(matches, Terms.isPresent(number), Expr.test(Logic.NOT, RegexRules.finds(given, "[^!-~]")));
        Expr value = Doubt.unless(isKnown, Flag.UNUSUAL_SPELLING, (Expr) Terms.onlyIf(matches, number));
        return failsOnError ? Failure.when(Expr.test(Logic.AND, isKnown, Expr.test(Logic.NOT, matches)), value) : value;
    }

    /** A group that begins with 0 needs all its digits. The text may leave out the first groups, unless one of them does. */
    private String grammar() {
        String groups = "";
        boolean isNeeded = false;
        for (String group : whole.split(",", -1)) {
            boolean isExact = group.startsWith("0");
            groups = (groups.isEmpty() ? "" : "(?:" + groups + ",)" + (isNeeded ? "" : "?")) + "\\d{"
                    + (isExact ? "" : "0,") + group.length() + "}";
            isNeeded |= isExact;
        }
        String number = signs(prefix).replace("$", "\\$") + groups + (hasPoint ? "(?:\\.\\d{0," + places + "})?" : "");
        return "\\A" + (suffix.equals("PR") ? "(?:<%1$s>|%1$s)".formatted(number) : number + signs(suffix)) + "\\z";
    }

    private static String signs(String marks) {
        return marks.replace("S", "[-+]?").replace("MI", "-?");
    }
}
