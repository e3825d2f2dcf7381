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
    UPPER,
    LOWER,
    /** A second operand has the characters to remove, which must be ASCII. Without it they are spaces. */
    TRIM,
    TRIM_LEADING,
    TRIM_TRAILING;

    private static final String EITHER_IS_NOT_UTF8 = "!text_is_utf8($0) || !text_is_utf8($1)";

    public static final WgslFunction STARTS_WITH = WgslFunction.of("text_matches_at($0, 0u, $1)");
    public static final WgslFunction ENDS_WITH = WgslFunction.of("text_matches_at($0, $0.size - $1.size, $1)");
    public static final WgslFunction CONTAINS = WgslFunction.of("text_contains($0, $1)");
    /** Where the second operand first occurs, in characters from 1, or else 0. */
    public static final WgslFunction POSITION = WgslFunction.of("text_position($0, $1)");
    /** How many fields the second operand divides the first into. */
    public static final WgslFunction FIELD_COUNT = WgslFunction.of("i32(text_occurrences($0, $1)) + 1")
            // Spark splits Java strings, in which bytes that are not valid have been replaced.
            .replayIf(Flag.INVALID_UTF8, EITHER_IS_NOT_UTF8);

    @Override
    public boolean failsInAnyMode(List<Expr> arguments) {
        return this == LIKE && !(arguments.get(1).operation() instanceof Constant);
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
            case UPPER -> inCase(emitter, text, "AS_UPPER");
            case LOWER -> inCase(emitter, text, "AS_LOWER");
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
        boolean spaces = operands.size() == 1;
        String range = emitter.let(
                "text_trim($0, $1, $2, $3)",
                text,
                spaces ? "vec4(0u, 1u, 0u, 0u)" : emitter.let("ascii_set($0)", operands.get(1)),
                this != TRIM_TRAILING,
                this != TRIM_LEADING);
        Outcome outcome = clipped(emitter, text, range);
        // With a set of its own, Spark walks characters instead of bytes.
        return spaces ? outcome : outcome.doubtIf(Flag.INVALID_UTF8, emitter.let("!text_is_utf8($0)", text));
    }

    private static Outcome clipped(Emitter emitter, Value text, String range) {
        return Outcome.of(emitter.clipped(text, range));
    }

    private static Outcome inCase(Emitter emitter, Value text, String letterCase) {
        return Outcome.of(text.parts().stream()
                        .map(piece -> emitter.let("piece_in_case($0, $1)", piece, letterCase))
                        .toList())
                .doubtIf(Flag.NON_ASCII, emitter.let("!text_is_ascii($0)", text));
    }
}
