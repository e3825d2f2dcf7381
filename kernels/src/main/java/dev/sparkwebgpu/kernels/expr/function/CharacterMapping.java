package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.ArrayList;
import java.util.List;

/** Replaces each character of a text. The second operand is a {@link CharacterTable}. */
public enum CharacterMapping implements StrictOperation {
    /** Copies nothing unless a character that is not ASCII changes, since a piece can map ASCII letters by itself. */
    UPPER,
    LOWER,
    /** The table is for the first character of each word, and a third operand is the table for the others. */
    BY_WORD,
    TRANSLATE;

    private static final int USUAL_BYTES = 32;

    private boolean mapsPieces() {
        return this == UPPER || this == LOWER;
    }

    @Override
    public int pieces(List<Expr> arguments) {
        return mapsPieces() ? arguments.get(0).pieces() : 1;
    }

    @Override
    public int heapBytes(List<Expr> arguments) {
        return mapsPieces() ? USUAL_BYTES / 4 : USUAL_BYTES;
    }

    @Override
    public int codeSize() {
        return 60;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value text = operands.get(0);
        String mapped = emitter.let(
                "text_mapped($0, $1, $2, $3)",
                text,
                operands.get(1).code(),
                operands.get(operands.size() - 1).code(),
                mapsPieces());
        String made = emitter.let("$0.piece", mapped);
        return Outcome.of(
                        mapsPieces()
                                ? madeOrInCase(emitter, text, made, emitter.let("$0.is_new", mapped))
                                : List.of(made))
                .doubtIf(Flag.INVALID_UTF8, emitter.let("$0.is_not_utf8", mapped))
                .doubtIf(Flag.UNUSUAL_CHARACTER, emitter.let("$0.is_doubted", mapped));
    }

    private List<String> madeOrInCase(Emitter emitter, Value text, String made, String isNew) {
        List<String> pieces = new ArrayList<>();
        for (String piece : text.parts()) {
            String inCase = emitter.let("piece_in_case($0, $1)", piece, this == UPPER ? "AS_UPPER" : "AS_LOWER");
            pieces.add(emitter.pick(isNew, pieces.isEmpty() ? made : Emitter.NO_TEXT, inCase));
        }
        return pieces;
    }
}
