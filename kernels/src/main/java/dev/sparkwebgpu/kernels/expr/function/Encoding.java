package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import java.util.List;

/** Writes bytes and numbers as digits, and reads them back. The result is made on the heap. */
public enum Encoding implements StrictOperation {
    HEX_OF_BYTES,
    /** A long, taken as unsigned. */
    HEX_OF_NUMBER,
    BINARY_OF_NUMBER,
    /** The digits, their radix and the result's radix. Use it only where {@link #CAN_CHANGE_RADIX} holds. */
    CHANGE_RADIX,
    /** The second operand says whether to break lines after 76 characters. */
    TO_BASE64,
    FROM_HEX,
    FROM_BASE64,
    /** Like {@link #FROM_BASE64}, but only white space may come between the digits. */
    FROM_STRICT_BASE64;

    public static final WgslFunction CAN_CHANGE_RADIX =
            WgslFunction.of("$0.size > 0u && i32_magnitude($2) - 2u <= 34u && $1 >= 2 && $1 <= 36");

    private static final int USUAL_BYTES = 32;

    @Override
    public int pieces(List<Expr> arguments) {
        return 1;
    }

    @Override
    public int heapBytes(List<Expr> arguments) {
        return USUAL_BYTES;
    }

    @Override
    public int codeSize() {
        return this == CHANGE_RADIX ? 60 : 30;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Object[] arguments = operands.toArray();
        return switch (this) {
            case HEX_OF_BYTES -> Outcome.of(emitter.let("text_to_hex($0)", arguments));
            case HEX_OF_NUMBER -> Outcome.of(emitter.let("radix_text(bitcast<u64>($0), 16u, false)", arguments));
            case BINARY_OF_NUMBER -> Outcome.of(emitter.let("radix_text(bitcast<u64>($0), 2u, false)", arguments));
            case CHANGE_RADIX -> {
                String converted = emitter.let("radix_converted($0, $1, $2)", arguments);
                yield Outcome.of(emitter.let("$0.piece", converted)).overflowIf(emitter.let("$0.failed", converted));
            }
            case TO_BASE64 -> Outcome.of(emitter.let("text_to_base64($0, $1)", arguments));
            case FROM_HEX -> decoded(emitter, emitter.let("text_from_hex($0)", arguments));
            case FROM_BASE64 -> decoded(emitter, emitter.let("text_from_base64($0, false)", arguments));
            // Spark also skips the white space of other scripts.
            case FROM_STRICT_BASE64 ->
                decoded(emitter, emitter.let("text_from_base64($0, true)", arguments))
                        .doubtIf(Flag.UNUSUAL_CHARACTER, emitter.let("!text_is_ascii($0)", arguments));
        };
    }

    private static Outcome decoded(Emitter emitter, String decoded) {
        return Outcome.of(emitter.let("$0.piece", decoded)).invalidIf(emitter.let("$0.failed", decoded));
    }
}
