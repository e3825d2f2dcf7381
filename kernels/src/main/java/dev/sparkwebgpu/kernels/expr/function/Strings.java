package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import java.util.List;

/** Functions of strings and binary values. Those that give text only rearrange pieces. */
public enum Strings implements StrictOperation {
    /** In characters for a string, in bytes for a binary value; so are the positions of a substring. */
    LENGTH,
    /** One of the fields that {@link #FIELD_COUNT} counts, by its index from 0. */
    FIELD,
    /** The text, the pattern, and an ASCII escape character as an int. */
    LIKE,
    SUBSTRING,
    CONCAT,
    /** The text, a delimiter, and how many fields to keep: from the start, or if negative from the end. */
    SUBSTRING_INDEX,
    /** A second operand has the characters to remove. Without it they are spaces. */
    TRIM,
    TRIM_LEADING,
    TRIM_TRAILING;

    static final String EITHER_IS_NOT_UTF8 = "!text_is_utf8($0) || !text_is_utf8($1)";

    public static final WgslFunction STARTS_WITH = WgslFunction.of("text_matches_at($0, 0u, $1)");
    public static final WgslFunction ENDS_WITH = WgslFunction.of("text_matches_at($0, $0.size - $1.size, $1)");
    public static final WgslFunction CONTAINS = WgslFunction.of("text_contains($0, $1)");
    /** Where the second operand first occurs, in characters from 1, or else 0. */
    public static final WgslFunction POSITION = WgslFunction.of("text_position($0, $1)");
    /** Like {@link #POSITION}, from the character that a third operand names. */
    public static final WgslFunction POSITION_FROM =
            WgslFunction.of("text_locate($0, $1, $2)").withCodeSize(5);

    /** Which field of the second operand, a list with commas, equals the first. It counts from 1, and 0 is none. */
    public static final WgslFunction FIND_IN_SET =
            WgslFunction.of("text_find_in_set($0, $1)").withCodeSize(5);

    public static final WgslFunction IS_UTF8 = WgslFunction.of("text_is_utf8($0)");

    /** True, with a doubt about text that is not valid UTF-8. */
    public static final WgslFunction EXPECT_UTF8 =
            WgslFunction.of("true").doubtIf(Flag.INVALID_UTF8, "!text_is_utf8($0)");

    /** True, or an error unless only spaces follow as many characters as the second operand says. */
    public static final WgslFunction REQUIRE_FIT = WgslFunction.of("true").errorIf("!text_fits($0, $1)");

    /** The first code point, or 0 for an empty string. */
    public static final WgslFunction FIRST_CODE_POINT = WgslFunction.of(
                    "select(0, i32(text_code_point($0, 0u)), $0.size > 0u)")
            .doubtIf(Flag.INVALID_UTF8, "!text_is_utf8($0)");

    /** A position plus a length. Spark's versions differ where that sum or the previous position overflows. */
    public static final WgslFunction POSITION_AFTER =
            WgslFunction.of("$0 + $1").doubtIf(Flag.TOO_LONG, "$1 > 2147483647 - max($0, 0) || $0 < -2147483647");

    /** How many fields the second operand divides the first into. */
    public static final WgslFunction FIELD_COUNT = WgslFunction.of("i32(text_occurrences($0, $1)) + 1")
            // Spark splits Java strings, in which bytes that are not valid have been replaced.
            .doubtIf(Flag.INVALID_UTF8, EITHER_IS_NOT_UTF8);

    @Override
    public boolean failsInAnyMode(List<Expr> arguments) {
        return switch (this) {
            case LIKE -> !(arguments.get(1).operation() instanceof Constant);
            case SUBSTRING_INDEX -> Constant.intValue(arguments.get(2)).orElse(Integer.MIN_VALUE) == Integer.MIN_VALUE;
            default -> false;
        };
    }

    @Override
    public int pieces(List<Expr> arguments) {
        return this == CONCAT
                ? (int) Math.min(
                        Short.MAX_VALUE,
                        arguments.stream().mapToLong(Expr::pieces).sum())
                : arguments.get(0).pieces();
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Object[] arguments = operands.toArray();
        Value text = operands.get(0);
        boolean inBytes = text.type() == Primitive.BINARY;
        return switch (this) {
            case LENGTH -> Outcome.of(inBytes ? byteCount(emitter, text) : emitter.let("text_length($0)", text));
            case FIELD -> clipped(emitter, text, emitter.let("text_field($0, $1, $2)", arguments));
            case LIKE ->
                Outcome.of(emitter.let("text_like($0, $1, u32($2))", arguments))
                        .doubtIf(Flag.ERROR, emitter.let("!like_pattern_is_valid($1, u32($2))", arguments))
                        .doubtIf(Flag.INVALID_UTF8, emitter.let(EITHER_IS_NOT_UTF8, arguments));
            case SUBSTRING -> substring(emitter, text, operands.get(1), operands.get(2));
            case CONCAT ->
                Outcome.of(operands.stream()
                        .flatMap(operand -> operand.parts().stream())
                        .toList());
            // Some versions of Spark fail to negate the smallest count.
            case SUBSTRING_INDEX ->
                clipped(emitter, text, emitter.let("text_substring_index($0, $1, $2)", arguments))
                        .doubtIf(Flag.ERROR, emitter.let("$2 < -2147483647", arguments));
            case TRIM, TRIM_LEADING, TRIM_TRAILING -> trimmed(emitter, text, operands);
        };
    }

    private static Outcome substring(Emitter emitter, Value text, Value position, Value count) {
        if (text.type() == Primitive.BINARY) {
            return clipped(
                    emitter,
                    text,
                    emitter.let("substring_units($0, $1, $2)", byteCount(emitter, text), position, count));
        }
        return characters(emitter, text, position.code(), count.code());
    }

    static Outcome characters(Emitter emitter, Value text, String position, String count) {
        String range = emitter.let("text_substring($0, $1, $2)", text, position, count);
        // When the last character is cut short, Spark reads past the end.
        return clipped(emitter, text, range).doubtIf(Flag.INVALID_UTF8, emitter.let("$0.y > $1.size", range, text));
    }

    private static String byteCount(Emitter emitter, Value text) {
        return emitter.let("i32($0.y)", String.join(".y + ", text.parts()));
    }

    private Outcome trimmed(Emitter emitter, Value text, List<Value> operands) {
        boolean leading = this != TRIM_TRAILING;
        boolean trailing = this != TRIM_LEADING;
        if (operands.size() == 1) {
            return clipped(
                    emitter, text, emitter.let("text_trim($0, vec4(0u, 1u, 0u, 0u), $1, $2)", text, leading, trailing));
        }
        Value characters = operands.get(1);
        return clipped(
                        emitter,
                        text,
                        emitter.let("text_trim_characters($0, $1, $2, $3)", text, characters, leading, trailing))
                .doubtIf(Flag.INVALID_UTF8, emitter.let(EITHER_IS_NOT_UTF8, text, characters));
    }

    private static Outcome clipped(Emitter emitter, Value text, String range) {
        return Outcome.of(emitter.clipped(text, range));
    }
}
