package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** The encoding of HTML forms, as {@link java.net.URLEncoder} and {@link java.net.URLDecoder} have it. */
public enum UrlCoding implements StrictOperation {
    ENCODE,
    DECODE;

    private static final int USUAL_BYTES = 96;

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
        return 30;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value text = operands.get(0);
        if (this == ENCODE) {
            String made = emitter.let("url_encoded($0, $1u)", text, Flag.LONGEST_TEXT_BYTES);
            return Outcome.of(emitter.let("$0.piece", made))
                    .doubtIf(Flag.TOO_LONG, emitter.let("$0.too_long", made))
                    .doubtIf(Flag.INVALID_UTF8, emitter.let("!text_is_utf8($0)", text));
        }
        String made = emitter.let("url_decoded($0)", text);
        Value decoded = new Value(type, List.of(emitter.let("$0.piece", made)), Emitter.TRUE, Emitter.NO_FLAGS);
        return Outcome.of(decoded.parts())
                .invalidIf(emitter.let("$0.is_invalid", made))
                .doubtIf(Flag.UNUSUAL_DOCUMENT, emitter.let("$0.is_unusual", made))
                .doubtIf(Flag.INVALID_UTF8, emitter.let("!text_is_utf8($0) || !text_is_utf8($1)", text, decoded));
    }
}
