package dev.sparkwebgpu.kernels.expr.json;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The JSON of an array. The operands are its size, and the JSON of the element at the loop's index, in one piece.
 *
 * @param loop tells this loop from those inside it
 */
record ArrayText(int loop) implements Operation {
    private static final int MOST_ELEMENTS = 1 << 14;
    private static final int USUAL_BYTES = 256;

    private record Index(int loop) implements Operation {
        @Override
        public Value emit(Emitter emitter, Expr call) {
            return new Value(Primitive.INT, List.of(variable(loop)), Emitter.TRUE, Emitter.NO_FLAGS);
        }
    }

    static Expr of(Expr size, UnaryOperator<Expr> element) {
        // An expression is deeper than the body of any loop inside it.
        int loop = element.apply(index(0)).depth();
        return Expr.of(new ArrayText(loop), Primitive.STRING, size, element.apply(index(loop)));
    }

    private static Expr index(int loop) {
        return Expr.of(new Index(loop), Primitive.INT);
    }

    private static String variable(int loop) {
        return "element" + loop;
    }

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
        return 15;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        Value size = emitter.value(call.arguments().get(0));
        String count = emitter.pick(size.valid(), emitter.let("u32(max($0, 0))", size), "0u");
        String isTooLong = emitter.let("$0 > $1u", count, MOST_ELEMENTS);
        String parts = emitter.variable("json_parts(" + emitter.pick(isTooLong, "0u", count) + ")");
        String flags =
                emitter.variable(emitter.union(List.of(size.flags(), emitter.onlyIf(isTooLong, Flag.TOO_LONG.wgsl()))));
        emitter.block("for (var %1$s = 0i; u32(%1$s) < %2$s.count; %1$s++)".formatted(variable(loop), parts), () -> {
            Value element = emitter.value(call.arguments().get(1));
            emitter.statement("json_set_part($0, u32($1), Piece(), $2);", parts, variable(loop), element.code());
            emitter.statement("$0 |= $1;", flags, element.flags());
        });
        return new Value(call.type(), List.of(emitter.let("json_joined($0, false)", parts)), size.valid(), flags);
    }
}
