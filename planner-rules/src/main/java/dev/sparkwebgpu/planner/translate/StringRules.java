package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Texts.byteCount;
import static dev.sparkwebgpu.kernels.expr.function.Texts.length;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.EditDistance;
import dev.sparkwebgpu.kernels.expr.function.Joining;
import dev.sparkwebgpu.kernels.expr.function.Strings;
import dev.sparkwebgpu.kernels.expr.function.TextEditing;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Ascii;
import org.apache.spark.sql.catalyst.expressions.BitLength;
import org.apache.spark.sql.catalyst.expressions.Chr;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.ConcatWs;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.Empty2Null;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FindInSet;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.Levenshtein;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.OctetLength;
import org.apache.spark.sql.catalyst.expressions.Overlay;
import org.apache.spark.sql.catalyst.expressions.Reverse;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.StringInstr;
import org.apache.spark.sql.catalyst.expressions.StringLPad;
import org.apache.spark.sql.catalyst.expressions.StringLocate;
import org.apache.spark.sql.catalyst.expressions.StringRPad;
import org.apache.spark.sql.catalyst.expressions.StringRepeat;
import org.apache.spark.sql.catalyst.expressions.StringReplace;
import org.apache.spark.sql.catalyst.expressions.StringSpace;
import org.apache.spark.sql.catalyst.expressions.StringSplitSQL;
import org.apache.spark.sql.catalyst.expressions.StringTrim;
import org.apache.spark.sql.catalyst.expressions.StringTrimLeft;
import org.apache.spark.sql.catalyst.expressions.StringTrimRight;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.SubstringIndex;
import org.apache.spark.unsafe.types.UTF8String;

/** Functions of strings and binary values. */
final class StringRules {
    private static final int ASCII_END = 128;
    private static final String CHAR_CHECKS = "CharVarcharCodegenUtils";
    private static final Expr ZERO = Constant.ofInt(0);
    private static final Expr ONE = Constant.ofInt(1);
    private static final Expr UNLIMITED = Constant.ofInt(Integer.MAX_VALUE);
    private static final Expr SPACE = Texts.of(" ");

    private static final List<FunctionRule<?>> GENERAL = List.of(
            FunctionRule.plain(Length.class, "`length`", Strings.LENGTH),
            FunctionRule.of(OctetLength.class, "`octet_length`", (length, call) -> byteCount(call.scalar(0))),
            FunctionRule.of(
                    BitLength.class,
                    "`bit_length`",
                    (length, call) -> call.applyTo(
                            Arithmetic.MULTIPLY,
                            ErrorMode.LEGACY,
                            byteCount(call.scalar(0)),
                            Constant.ofInt(Byte.SIZE))),
            FunctionRule.plain(StartsWith.class, "`startswith`", Strings.STARTS_WITH),
            FunctionRule.plain(EndsWith.class, "`endswith`", Strings.ENDS_WITH),
            FunctionRule.plain(Contains.class, "`contains`", Strings.CONTAINS),
            FunctionRule.of(
                            Like.class,
                            "`LIKE`, `ILIKE`",
                            (like, call) -> Expr.test(
                                    Strings.LIKE, call.scalar(0), call.scalar(1), Constant.ofInt(like.escapeChar())))
                    .onlyIf(like -> like.escapeChar() < ASCII_END, "the escape character is not ASCII")
                    .onlyIf(StringRules::hasValidPattern, "the pattern is not valid"),
            FunctionRule.plain(Substring.class, "`substring`, `left`, `right`", Strings.SUBSTRING),
            alsoOfArrays(Concat.class, "`concat`, `||`", Strings.CONCAT, ArrayRules::concatenated)
                    .onlyIf(concat -> !concat.children().isEmpty(), "it has no operands"),
            FunctionRule.of(
                            ConcatWs.class,
                            "`concat_ws`",
                            (concat, call) -> call.applyTo(
                                    Joining.WITH_SEPARATOR,
                                    ErrorMode.LEGACY,
                                    call.operands().stream()
                                            .map(operand -> operand instanceof Term.ListTerm texts
                                                    ? ArrayRules.joined(texts, call.scalar(0))
                                                    : (Expr) operand)
                                            .toArray(Expr[]::new)))
                    .over(Operands.TRANSPARENT),
            FunctionRule.plain(StringInstr.class, "`instr`", Strings.POSITION),
            FunctionRule.plain(StringReplace.class, "`replace`", TextEditing.REPLACE),
            FunctionRule.plain(StringLPad.class, "`lpad`", TextEditing.PAD_LEFT),
            FunctionRule.plain(StringRPad.class, "`rpad`", TextEditing.PAD_RIGHT),
            FunctionRule.of(StringSplitSQL.class, "`split_part`", (split, call) -> fields(call))
                    .over(Operands.TRANSPARENT),
            FunctionRule.plain(SubstringIndex.class, "`substring_index`", Strings.SUBSTRING_INDEX),
            FunctionRule.of(StringLocate.class, "`locate`, `position`", (locate, call) -> locate(call)),
            FunctionRule.plain(FindInSet.class, "`find_in_set`", Strings.FIND_IN_SET),
            FunctionRule.of(Levenshtein.class, "`levenshtein`", (distance, call) -> editDistance(call))
                    // For a null threshold, Spark's generated code gives null and its interpreter does not.
                    .onlyIf(
                            distance -> distance.threshold().isEmpty()
                                    || !distance.threshold().get().nullable(),
                            "the threshold may be null"),
            FunctionRule.of(Overlay.class, "`overlay`", (overlay, call) -> overlay(call)),
            alsoOfArrays(Reverse.class, "`reverse`", TextEditing.REVERSE, ArrayRules::reversed),
            FunctionRule.plain(StringRepeat.class, "`repeat`", TextEditing.REPEAT),
            FunctionRule.of(
                    StringSpace.class,
                    "`space`",
                    (space, call) -> call.applyTo(TextEditing.REPEAT, ErrorMode.LEGACY, SPACE, call.scalar(0))),
            FunctionRule.plain(Ascii.class, "`ascii`", Strings.FIRST_CODE_POINT),
            FunctionRule.plain(Chr.class, "`chr`", TextEditing.CHARACTER),
            FunctionRule.ofStatic(
                    "ExpressionImplUtils",
                    "quote",
                    "`quote`",
                    (quote, call) -> Texts.concat(
                            Texts.of("'"), Texts.replace(Texts.decoded(call.scalar(0)), "'", "\\'"), Texts.of("'"))),
            FunctionRule.plain(StringTrim.class, "`trim`", Strings.TRIM),
            FunctionRule.plain(StringTrimLeft.class, "`ltrim`", Strings.TRIM_LEADING),
            FunctionRule.plain(StringTrimRight.class, "`rtrim`", Strings.TRIM_TRAILING));

    /** What Spark adds to the reads and writes of tables. */
    private static final List<FunctionRule<?>> FOR_TABLES = List.of(
            FunctionRule.of(
                    Empty2Null.class,
                    "",
                    (conversion, call) ->
                            Terms.onlyIf(Expr.test(Comparison.GREATER, byteCount(call.scalar(0)), ZERO), call.term(0))),
            FunctionRule.ofStatic(
                    CHAR_CHECKS,
                    "charTypeWriteSideCheck",
                    "`CHAR` columns",
                    (check, call) -> Terms.onlyIf(fits(call), padded(call.scalar(0), call.scalar(1)))),
            FunctionRule.ofStatic(
                    CHAR_CHECKS,
                    "varcharTypeWriteSideCheck",
                    "`VARCHAR` columns",
                    (check, call) -> Terms.onlyIf(
                            fits(call),
                            call.applyTo(Strings.SUBSTRING, ErrorMode.LEGACY, call.scalar(0), ONE, call.scalar(1)))),
            FunctionRule.ofStatic(
                    CHAR_CHECKS,
                    "readSidePadding",
                    "",
                    (padding, call) -> padded(
                            call.scalar(0),
                            Expr.of(Conditional.GREATEST, Primitive.INT, call.scalar(1), length(call.scalar(0))))));

    static final List<FunctionRule<?>> ALL = Stream.of(GENERAL, CharacterMappingRules.ALL, FOR_TABLES)
            .flatMap(List::stream)
            .toList();

    private StringRules() {}

    private static <E extends Expression> FunctionRule<E> alsoOfArrays(
            Class<E> type, String written, Operation ofText, Function<Call, Term> ofArrays) {
        return FunctionRule.of(
                        type,
                        written,
                        (expression, call) -> call.type() instanceof ListOf ? ofArrays.apply(call) : call.apply(ofText))
                .over(Operands.TRANSPARENT);
    }

    private static Term fields(Call call) {
        Expr text = call.scalar(0);
        Expr delimiter = call.scalar(1);
        return new Term.ListTerm(
                (ListOf) call.type(),
                Expr.of(Strings.FIELD_COUNT, Primitive.INT, text, delimiter),
                index -> Expr.of(Strings.FIELD, Primitive.STRING, text, delimiter, index));
    }

    /** Spark refuses a bad literal pattern before it sees any row. */
    private static boolean hasValidPattern(Like like) {
        try {
            Literals.valueOf(like.right(), UTF8String.class).ifPresent(pattern -> like.escape(pattern.toString()));
            return true;
        } catch (Exception invalid) { // Scala throws checked exceptions without declaring them.
            return false;
        }
    }

    /** A null start gives 0, and Spark then evaluates nothing else. */
    private static Term locate(Call call) {
        Expr start = call.scalar(2);
        Expr position = call.applyTo(Strings.POSITION_FROM, ErrorMode.LEGACY, call.scalar(1), call.scalar(0), start);
        return Terms.ifElse(Terms.isPresent(start), position, ZERO);
    }

    private static Expr editDistance(Call call) {
        Expr threshold = call.operands().size() > 2 ? call.scalar(2) : UNLIMITED;
        return call.applyTo(EditDistance.LEVENSHTEIN, ErrorMode.LEGACY, call.scalar(0), call.scalar(1), threshold);
    }

    private static Expr overlay(Call call) {
        Expr text = call.scalar(0);
        Expr replacement = call.scalar(1);
        Expr position = call.scalar(2);
        Expr replaced = (Expr)
                Terms.ifElse(Expr.test(Comparison.LESS, call.scalar(3), ZERO), length(replacement), call.scalar(3));
        Expr before = Expr.of(Arithmetic.SUBTRACT, Primitive.INT, position, ONE);
        Expr after = Expr.of(Strings.POSITION_AFTER, Primitive.INT, position, replaced);
        return call.applyTo(
                Strings.CONCAT,
                ErrorMode.LEGACY,
                call.applyTo(Strings.SUBSTRING, ErrorMode.LEGACY, text, ONE, before),
                replacement,
                call.applyTo(Strings.SUBSTRING, ErrorMode.LEGACY, text, after, UNLIMITED));
    }

    private static Expr fits(Call call) {
        return Expr.test(Strings.REQUIRE_FIT, call.scalar(0), call.scalar(1));
    }

    private static Expr padded(Expr text, Expr length) {
        return Expr.of(TextEditing.PAD_RIGHT, Primitive.STRING, text, length, SPACE);
    }
}
