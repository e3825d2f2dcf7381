package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ONE;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.greatest;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.plus;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Doubt;
import dev.sparkwebgpu.kernels.expr.function.Formatting;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.function.Rounding;
import dev.sparkwebgpu.kernels.expr.function.RoundingRule;
import dev.sparkwebgpu.kernels.expr.function.Strings;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import org.apache.spark.sql.types.DecimalType;

/**
 * A number that is rounded and written, for a function to lay out.
 *
 * @param isNegative true also for a negative number that was rounded to zero, as in Java
 * @param digits the digits and the point, with no sign
 * @param places how many digits follow the point
 */
record NumberText(Expr isNegative, Expr digits, int places) {
    /** Up to this many digits, every JVM finds the same ones for a double. */
    static final int SURE_DIGITS = 14;

    private static final int GROUP = 3;
    private static final WgslFunction HAS_SIGN_BIT = WgslFunction.of("$0 >= 0x8000000000000000lu");

    /** An integer or a decimal, with a tie rounded to even. */
    static NumberText ofExact(Expr number, int places) {
        Expr plain = plain(number);
        int scale = number.type() instanceof FixedPoint decimal ? decimal.scale() : 0;
        Expr digits = number.type() instanceof FixedPoint decimal && scale > places
                ? plain(Expr.of(
                        new Rounding(RoundingRule.HALF_EVEN, places),
                        new FixedPoint(decimal.precision() - scale + places + 1, places),
                        number))
                : Texts.concat(plain, Texts.of((scale == 0 && places > 0 ? "." : "") + "0".repeat(places - scale)));
        return new NumberText(hasMinus(plain), unsigned(digits), places);
    }

    /** A float or a double as Java's {@code Formatter} rounds it: half up, from the digits that identify the double. */
    static NumberText ofFloating(Expr number, int places) {
        return ofFloating(number, new FixedPoint(DecimalType.MAX_PRECISION(), places));
    }

    /** The same as Java's {@code DecimalFormat} rounds it. That settles a tie by the exact binary value, so a tie is doubted. */
    static NumberText ofFloatingWithoutTies(Expr number, int places) {
        NumberText rounded = ofFloating(number, new FixedPoint(SURE_DIGITS, places));
        int more = DecimalType.MAX_PRECISION() - SURE_DIGITS;
        Expr all = plain(decimalOf(number, new FixedPoint(DecimalType.MAX_PRECISION(), places + more)));
        Expr isTie = Expr.test(Strings.ENDS_WITH, all, Texts.of("5" + "0".repeat(more - 1)));
        return new NumberText(
                rounded.isNegative, Doubt.unless(Expr.test(Logic.NOT, isTie), Flag.PRECISION, rounded.digits), places);
    }

    private static NumberText ofFloating(Expr number, FixedPoint type) {
        Expr decimal = decimalOf(number, type);
        Expr fits = Expr.test(Logic.OR, Expr.test(Logic.IS_NULL, number), Terms.isPresent(decimal));
        return new NumberText(
                Expr.test(HAS_SIGN_BIT, NumberCasts.toDouble(number)),
                Doubt.unless(fits, Flag.PRECISION, unsigned(plain(decimal))),
                type.scale());
    }

    private static Expr decimalOf(Expr number, FixedPoint type) {
        return NumberCasts.convert(number, type, ErrorMode.TRY);
    }

    static Expr plain(Expr number) {
        return Expr.of(Formatting.PLAIN_NUMBER, Primitive.STRING, number);
    }

    static Expr hasMinus(Expr text) {
        return Expr.test(Strings.STARTS_WITH, text, Texts.of("-"));
    }

    static Expr unsigned(Expr text) {
        return Texts.bytesFrom(text, ifElse(hasMinus(text), ONE, ZERO));
    }

    /** A minus, or else the given text. */
    Expr sign(String otherwise) {
        return ifElse(isNegative, Texts.of("-"), Texts.of(otherwise));
    }

    /** The digits with a comma between the thousands. */
    Expr grouped() {
        Expr whole = minus(Texts.byteCount(digits), Constant.ofInt(places > 0 ? places + 1 : 0));
        Expr commas = Loops.joined(
                whole,
                offset -> {
                    Expr following = minus(minus(whole, offset), ONE);
                    Expr endsGroup = Indexes.equal(
                            Expr.of(Arithmetic.REMAINDER, Primitive.INT, following, Constant.ofInt(GROUP)), ZERO);
                    Expr start = greatest(minus(offset, Constant.ofInt(GROUP - 1)), ZERO);
                    return (Expr) Terms.onlyIf(endsGroup, Texts.bytes(digits, start, minus(plus(offset, ONE), start)));
                },
                Texts.of(","));
        return Texts.concat(commas, Texts.bytesFrom(digits, whole));
    }
}
