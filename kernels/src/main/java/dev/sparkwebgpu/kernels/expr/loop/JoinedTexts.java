package dev.sparkwebgpu.kernels.expr.loop;

import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/**
 * A loop that joins the texts that are not null, and gives null if there are none. After the size, the operands are the text
 * at an index, and the separator.
 */
record JoinedTexts(int level) implements Loop {
    @Override
    public int heapBytes(List<Expr> arguments) {
        return 96;
    }

    @Override
    public int codeSize() {
        return 20;
    }

    @Override
    public int pieces(List<Expr> arguments) {
        return 1;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        Expr element = call.arguments().get(1);
        int pieces = element.pieces();
        String list = emitter.variable("list_reserve(%s * %s)".formatted(Loop.count(emitter, call), 2 * pieces));
        String flags = forEachIndex(emitter, call, Emitter.TRUE, () -> {
            Value text = emitter.value(element);
            for (int piece = 0; piece < pieces; piece++) {
                emitter.statement(
                        "list_add_if($0, $1, $2.x); list_add_if($0, $1, $2.y);",
                        text.valid(),
                        list,
                        piece < text.parts().size() ? text.parts().get(piece) : Emitter.NO_TEXT);
            }
            return text.flags();
        });
        Value separator = emitter.value(call.arguments().get(2));
        String size = emitter.let("list_joined_size($0, $1, $2.size)", list, pieces, separator);
        String isTooLong = emitter.let("$0 > $1u", size, Flag.LONGEST_TEXT_BYTES);
        return new Value(
                call.type(),
                List.of(emitter.let(
                        "list_joined($0, $1, $2, select($3, 0u, $4))", list, pieces, separator, size, isTooLong)),
                emitter.let("list_size($0) > 0", list),
                emitter.union(List.of(flags, separator.flags(), emitter.onlyIf(isTooLong, Flag.TOO_LONG.wgsl()))));
    }
}
