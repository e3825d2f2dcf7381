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
import java.util.ArrayList;
import java.util.List;

/** Functions of strings that make new text on the heap. */
public enum TextEditing implements StrictOperation {
    /** The text, the part to find, and what to put in its place. */
    REPLACE,
    /** The text, the number of characters to cut or fill it to, and the filler. */
    PAD_LEFT,
    PAD_RIGHT,
    /** The text, and how many times to write it. */
    REPEAT,
    /** By characters for a string, by bytes for a binary value. */
    REVERSE,
    /** The character whose code point is the low byte of a long. */
    CHARACTER;

    private static final int USUAL_BYTES = 32;

    private boolean pads() {
        return this == PAD_LEFT || this == PAD_RIGHT;
    }

    /** Spark fails on a repetition whose size overflows an int. */
    @Override
    public boolean failsInAnyMode(List<Expr> arguments) {
        return this == REPEAT;
    }

    @Override
    public int pieces(List<Expr> arguments) {
        return pads() ? arguments.get(0).pieces() + 1 : 1;
    }

    @Override
    public int heapBytes(List<Expr> arguments) {
        int characters = pads() ? Constant.intValue(arguments.get(1)).orElse(USUAL_BYTES) : USUAL_BYTES;
        return Math.max(1, Math.min(characters, Flag.LONGEST_TEXT_BYTES));
    }

    @Override
    public int codeSize() {
        return 30;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value first = operands.get(0);
        int most = Flag.LONGEST_TEXT_BYTES;
        return switch (this) {
            case REPLACE ->
                made(
                        emitter,
                        emitter.let("text_replaced($0, $1, $2, $3u)", first, operands.get(1), operands.get(2), most));
            case PAD_LEFT, PAD_RIGHT -> padded(emitter, first, operands.get(1), operands.get(2));
            case REPEAT ->
                made(
                        emitter,
                        emitter.let("text_repeated($0, $1, $2u)", first, zeroIfNull(emitter, operands.get(1)), most));
            case REVERSE -> Outcome.of(emitter.let("text_reversed($0, $1)", first, type == Primitive.BINARY));
            case CHARACTER -> Outcome.of(emitter.let("latin1_text($0)", first));
        };
    }

    /** A null length may have any bits, which would fill the heap. */
    private static String zeroIfNull(Emitter emitter, Value length) {
        return emitter.pick(length.valid(), length.code(), "0");
    }

    private static Outcome made(Emitter emitter, String made) {
        return Outcome.of(emitter.let("$0.piece", made)).doubtIf(Flag.TOO_LONG, emitter.let("$0.too_long", made));
    }

    private Outcome padded(Emitter emitter, Value text, Value length, Value filler) {
        String padding = emitter.let(
                "text_padding($0, text_length($1), $2, $3u)",
                filler,
                text,
                zeroIfNull(emitter, length),
                Flag.LONGEST_TEXT_BYTES);
        Outcome kept = Strings.characters(emitter, text, "1", length.code());
        List<String> pieces = new ArrayList<>(kept.parts());
        pieces.add(this == PAD_LEFT ? 0 : pieces.size(), emitter.let("$0.piece", padding));
        return new Outcome(pieces, kept.overflow(), kept.invalid(), kept.doubts())
                .doubtIf(Flag.TOO_LONG, emitter.let("$0.too_long", padding));
    }
}
