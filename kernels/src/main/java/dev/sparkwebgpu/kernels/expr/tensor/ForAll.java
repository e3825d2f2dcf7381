package dev.sparkwebgpu.kernels.expr.tensor;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Whether a condition is true at each index below a count. It is false where that cannot be computed exactly.
 *
 * @param depth how many such loops enclose this one
 */
record ForAll(int depth) implements Operation {
    private record Index(int depth) implements Operation {
        @Override
        public Value emit(Emitter emitter, Expr call) {
            return new Value(Primitive.INT, List.of(variable(depth)), Emitter.TRUE, Emitter.NO_FLAGS);
        }
    }

    static Expr of(int depth, Expr count, UnaryOperator<Expr> condition) {
        return Expr.test(new ForAll(depth), count, Requirement.assumed(condition.apply(index(depth))));
    }

    static Expr index(int depth) {
        return Expr.of(new Index(depth), Primitive.INT);
    }

    private static String variable(int depth) {
        return "turn" + depth;
    }

    @Override
    public boolean hasOwnScope() {
        return true;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        Value count = emitter.value(call.arguments().get(0));
        // A tensor that has failed a check can claim far more elements than it has.
        String turns = emitter.pick(emitter.both(count.valid(), isExact(emitter, count)), count.code(), "0i");
        String holds = emitter.variable(Emitter.TRUE);
        emitter.block(
                "for (var %1$s = 0i; %2$s && %1$s < %3$s; %1$s++)".formatted(variable(depth), holds, turns), () -> {
                    Value condition = emitter.value(call.arguments().get(1));
                    emitter.statement(
                            "$0 = $1;", holds, emitter.both(emitter.isTrue(condition), isExact(emitter, condition)));
                });
        return new Value(Primitive.BOOLEAN, List.of(holds), Emitter.TRUE, count.flags());
    }

    private static String isExact(Emitter emitter, Value value) {
        return value.flags().equals(Emitter.NO_FLAGS) ? Emitter.TRUE : emitter.let("$0 == 0u", value.flags());
    }
}
