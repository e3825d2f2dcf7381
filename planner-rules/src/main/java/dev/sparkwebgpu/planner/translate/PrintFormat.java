package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Doubt;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.function.TextEditing;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FormatString;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;

/** The patterns of {@code format_string}, as far as kernels follow them: {@code %s}, {@code %d} and {@code %f}. */
final class PrintFormat {
    private static final Pattern PART = Pattern.compile("""
            \\G(?: (?<literal>[^%]+) | %%
              | %(?:(?<index>[1-9]\\d?)\\$)? (?<flags>[-+,0]*) (?<width>[1-9]\\d?)?
                 (?:\\.(?<places>\\d|1\\d))? (?<conversion>[sdf]))""", Pattern.COMMENTS);
    private static final int USUAL_PLACES = 6;
    private static final int FIRST_BYTE_OF_A_PAIR = 0xF0;

    /** @param operand the number of the function's operand, where the pattern is 0 */
    private record Placeholder(char letter, int operand, String flags, int width, int places) {
        /** Java refuses a flag that is repeated, two kinds of padding, and padding with no width. */
        boolean isValid() {
            return flags.chars().distinct().count() == flags.length()
                    && flags.replaceAll("[+,]", "").length() <= Math.min(width, 1);
        }

        boolean takes(DataType type) {
            boolean isInteger = type instanceof IntegralType;
            return switch (letter) {
                case 's' ->
                    flags.matches("-?")
                            && places < 0
                            && (isInteger || type instanceof StringType || type instanceof BooleanType);
                case 'd' -> isInteger && places < 0;
                default -> type instanceof FloatType || type instanceof DoubleType;
            };
        }

        Expr write(Expr value) {
            // A precision cuts the word short.
            String ofNull = "null".substring(0, places < 0 ? 4 : Math.min(places, 4));
            Expr text =
                    ifElse(Terms.isPresent(value), letter == 's' ? textOf(value) : numberOf(value), Texts.of(ofNull));
            return width == 0
                    ? text
                    : Texts.padded(
                            flags.contains("-") ? TextEditing.PAD_RIGHT : TextEditing.PAD_LEFT,
                            text,
                            Constant.ofInt(width),
                            " ");
        }

        private Expr textOf(Expr value) {
            if (value.type() != Primitive.STRING) {
                return value.type() == Primitive.BOOLEAN
                        ? ifElse(value, Texts.of("true"), Texts.of("false"))
                        : NumberText.plain(value);
            }
            if (width == 0) {
                return Texts.decoded(value);
            }
            // A width counts UTF-16 units.
            Expr hasPair = ArrayLoops.any(
                    Indexes.least(Texts.byteCount(value), Constant.ofInt(width * Integer.BYTES)),
                    offset -> Expr.test(
                            Logic.NOT, less(Texts.byteAt(value, offset), Constant.ofInt(FIRST_BYTE_OF_A_PAIR))));
            return Doubt.unless(Expr.test(Logic.NOT, hasPair), Flag.UNUSUAL_CHARACTER, Texts.decoded(value));
        }

        private Expr numberOf(Expr value) {
            NumberText number = letter == 'd'
                    ? NumberText.ofExact(value, 0)
                    : NumberText.ofFloating(value, places < 0 ? USUAL_PLACES : places);
            Expr sign = number.sign(flags.contains("+") ? "+" : "");
            Expr digits = flags.contains(",") ? number.grouped() : number.digits();
            return Texts.concat(
                    sign,
                    flags.contains("0")
                            ? Texts.padded(
                                    TextEditing.PAD_LEFT,
                                    digits,
                                    minus(Constant.ofInt(width), Texts.byteCount(sign)),
                                    "0")
                            : digits);
        }
    }

    private PrintFormat() {}

    /** The function from a call's operands to its text, if kernels can follow the pattern for their types. */
    static Optional<Function<Call, Expr>> of(FormatString format) {
        List<Expression> operands = Scala.list(format.children());
        if (!Literals.isLiteral(operands.get(0))) {
            return Optional.empty();
        }
        String pattern = Literals.textOf(operands.get(0));
        List<Function<Call, Expr>> parts = new ArrayList<>();
        Matcher part = PART.matcher(pattern);
        int end = 0;
        int unnumbered = 0;
        while (part.find()) {
            end = part.end();
            if (part.group("conversion") == null) {
                Expr literal = Texts.of(Objects.requireNonNullElse(part.group("literal"), "%"));
                parts.add(call -> literal);
                continue;
            }
            Placeholder placeholder = new Placeholder(
                    part.group("conversion").charAt(0),
                    part.group("index") == null ? ++unnumbered : Integer.parseInt(part.group("index")),
                    part.group("flags"),
                    Integer.parseInt(Objects.requireNonNullElse(part.group("width"), "0")),
                    Integer.parseInt(Objects.requireNonNullElse(part.group("places"), "-1")));
            if (!placeholder.isValid()
                    || placeholder.operand() >= operands.size()
                    || !placeholder.takes(operands.get(placeholder.operand()).dataType())) {
                return Optional.empty();
            }
            parts.add(call -> placeholder.write(call.scalar(placeholder.operand())));
        }
        return end < pattern.length() || parts.isEmpty()
                ? Optional.empty()
                : Optional.of(call -> Terms.after(
                        call.operands(),
                        Loops.joined(
                                parts.stream().map(text -> text.apply(call)).toList(),
                                UnaryOperator.identity(),
                                Texts.EMPTY)));
    }
}
