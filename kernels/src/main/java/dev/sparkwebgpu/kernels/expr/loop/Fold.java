package dev.sparkwebgpu.kernels.expr.loop;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;
import java.util.stream.Stream;

/**
 * A loop that carries values from turn to turn, and gives one of them. After the size, the operands are each value's
 * start, and then each one's next. A text must be of one piece.
 *
 * @param untilFound whether it ends once the first value is not null
 */
record Fold(int level, boolean untilFound, int result) implements Loop {
    // The call that gives the names of all values, so that they share one loop.
    private static final int ALL = -1;

    @Override
    public Value emit(Emitter emitter, Expr call) {
        if (result == ALL) {
            return emitAll(emitter, call);
        }
        Value all =
                emitter.value(new Expr(new Fold(level, untilFound, ALL), Primitive.INT, call.mode(), call.arguments()));
        return new Value(
                call.type(), List.of(all.parts().get(2 * result)), all.parts().get(2 * result + 1), all.flags());
    }

    private Value emitAll(Emitter emitter, Expr call) {
        int count = call.arguments().size() / 2;
        List<Value> starts = emitter.values(call.arguments().subList(1, 1 + count));
        List<String> names = starts.stream()
                .flatMap(start -> Stream.of(start.code(), start.valid()))
                .map(emitter::variable)
                .toList();
        String flags = forEachIndex(emitter, call, untilFound ? "!" + names.get(1) : Emitter.TRUE, () -> {
            for (int value = 0; value < count; value++) {
                ScalarType type = starts.get(value).type();
                emitter.bind(
                        Variable.of(level, 1 + value, type),
                        new Value(
                                type,
                                List.of(emitter.let(names.get(2 * value))),
                                emitter.let(names.get(2 * value + 1)),
                                Emitter.NO_FLAGS));
            }
            List<Value> nexts = emitter.values(call.arguments().subList(1 + count, 1 + 2 * count));
            for (int value = 0; value < count; value++) {
                Value next = nexts.get(value);
                emitter.statement(
                        "$0 = $1; $2 = $3;", names.get(2 * value), next.code(), names.get(2 * value + 1), next.valid());
            }
            return emitter.union(nexts.stream().map(Value::flags).toList());
        });
        return new Value(
                Primitive.INT,
                names,
                Emitter.TRUE,
                emitter.union(Stream.concat(Stream.of(flags), starts.stream().map(Value::flags))
                        .toList()));
    }
}
