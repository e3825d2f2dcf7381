package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** A part of a URL as {@link java.net.URI} parses it, or null if it has none. */
public enum UrlPart implements StrictOperation {
    PROTOCOL,
    AUTHORITY,
    PATH,
    QUERY,
    REF,
    FILE,
    HOST,
    USERINFO,
    /** Always null, but the URL must still be valid. */
    NONE;

    @Override
    public int codeSize() {
        return 80;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        Value value = StrictOperation.super.emit(emitter, call);
        Value url = emitter.value(call.arguments().get(0));
        return value.with(
                emitter.both(value.valid(), emitter.let("$0.is_present", parsed(emitter, url))), value.flags());
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value url = operands.get(0);
        String part = parsed(emitter, url);
        return Outcome.of(emitter.clipped(url, emitter.let("$0.range", part)))
                .invalidIf(emitter.let("$0.is_invalid", part))
                .doubtIf(Flag.UNUSUAL_DOCUMENT, emitter.let("$0.is_unusual", part))
                .doubtIf(Flag.INVALID_UTF8, emitter.let("$0.is_malformed", part));
    }

    private String parsed(Emitter emitter, Value url) {
        return emitter.let("url_part($0, URL_$1)", url, name());
    }
}
