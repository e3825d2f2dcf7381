package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.Primitive;
import java.util.List;

/**
 * Whether a condition is true at some {@link Position} in a range. The operands are the start, the count and the
 * condition.
 */
public record AnyPosition(int variable) implements Operation {
    // One invocation tries every position, so a longer range would stall its batch.
    private static final int MOST_TRIES = 1 << 16;

    @Override
    public boolean hasOwnScope() {
        return true;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        Value start = emitter.value(call.arguments().get(0));
        Value count = emitter.value(call.arguments().get(1));
        String end = emitter.let("$0 + min($1, $2i)", start, count, MOST_TRIES);
        String found = emitter.variable(Emitter.FALSE);
        String flags = emitter.variable(emitter.union(List.of(start.flags(), count.flags())));
        emitter.block(
                "for (var %1$s = %2$s; !%3$s && %1$s < %4$s; %1$s++)"
                        .formatted(Position.variable(variable), start.code(), found, end),
                () -> {
                    Value condition = emitter.value(call.arguments().get(2));
                    emitter.statement("$0 = $1;", found, emitter.isTrue(condition));
                    emitter.statement("$0 |= $1;", flags, condition.flags());
                });
        String gaveUp =
                emitter.onlyIf(emitter.let("!$0 && $1 > $2i", found, count, MOST_TRIES), Flag.MANY_MATCHES.wgsl());
        return new Value(Primitive.BOOLEAN, List.of(found), Emitter.TRUE, emitter.union(List.of(flags, gaveUp)));
    }
}
