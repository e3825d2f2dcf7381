package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.FormatNumber;
import org.apache.spark.sql.catalyst.expressions.FormatString;
import org.apache.spark.sql.catalyst.expressions.ToCharacter;
import org.apache.spark.sql.catalyst.expressions.ToNumber;
import org.apache.spark.sql.catalyst.expressions.TryToNumber;

/** Functions that write or read numbers by a format. */
final class NumberFormatRules {
    private static final int MOST_PLACES = 10;
    private static final String UNUSUAL_FORMAT =
            "the format has two signs, no digit before its point, or too many digits";

    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.of(FormatNumber.class, "`format_number`", NumberFormatRules::grouped)
                    .onlyIf(
                            format -> Literals.valueOf(format.d(), Integer.class)
                                    .filter(places -> places >= 0 && places <= MOST_PLACES)
                                    .isPresent(),
                            "the number of places is not a literal from 0 to " + MOST_PLACES),
            FunctionRule.of(
                            FormatString.class,
                            "`format_string`, `printf`",
                            (format, call) ->
                                    PrintFormat.of(format).orElseThrow().apply(call))
                    .onlyIf(
                            format -> PrintFormat.of(format).isPresent(),
                            "the pattern is not a literal with only %s, %d and %f for their usual types")
                    .onlyIfItFits(),
            byDigits(ToCharacter.class, "`to_char`, `to_varchar`", (format, call) -> format.write(call.scalar(0))),
            byDigits(
                    ToNumber.class,
                    "`to_number`",
                    (format, call) -> format.read(call.scalar(0), (FixedPoint) call.type(), true)),
            byDigits(
                    TryToNumber.class,
                    "`try_to_number`",
                    (format, call) -> format.read(call.scalar(0), (FixedPoint) call.type(), false)));

    private NumberFormatRules() {}

    private static <E extends BinaryExpression> FunctionRule<E> byDigits(
            Class<E> type, String written, BiFunction<DigitFormat, Call, Term> translator) {
        return FunctionRule.of(
                        type,
                        written,
                        (function, call) -> translator.apply(
                                DigitFormat.of(function.right()).orElseThrow(), call))
                .onlyIf(function -> DigitFormat.of(function.right()).isPresent(), UNUSUAL_FORMAT);
    }

    private static Term grouped(FormatNumber format, Call call) {
        Expr value = call.scalar(0);
        int places = Literals.intOf(format.d());
        NumberText number = ArithmeticRules.isFloat(value.type())
                ? NumberText.ofFloatingWithoutTies(value, places)
                : NumberText.ofExact(value, places);
        return Texts.concat(number.sign(""), number.grouped());
    }
}
