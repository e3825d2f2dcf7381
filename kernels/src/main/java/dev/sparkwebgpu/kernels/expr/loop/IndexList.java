package dev.sparkwebgpu.kernels.expr.loop;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import java.util.List;

/**
 * A loop that lists some of an array's indexes in the heap, and gives the list's address as in library/list.wgsl. The
 * second operand is a condition.
 *
 * @param sorts whether it lists all, and the condition says that one index comes before another. Otherwise it lists
 *     those at which the condition is true
 */
public record IndexList(int level, boolean sorts) implements Loop {
    private static final WgslFunction SIZE = WgslFunction.of("list_size($0)");
    private static final WgslFunction AT = WgslFunction.of("list_word($0, $1)");

    public static Expr size(Expr list) {
        return Expr.of(SIZE, Primitive.INT, list);
    }

    /** The index at a place in a list. */
    public static Expr at(Expr list, Expr place) {
        return Expr.of(AT, Primitive.INT, list, place);
    }

    @Override
    public int heapBytes(List<Expr> arguments) {
        return sorts ? 64 : 32;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        Expr condition = call.arguments().get(1);
        String count = Loop.count(emitter, call);
        if (!sorts) {
            String list = emitter.variable("list_reserve(" + count + ")");
            String flags = forEachIndex(emitter, call, Emitter.TRUE, () -> {
                Value keeps = emitter.value(condition);
                emitter.statement(
                        "list_add_if($0, $1, u32($2));",
                        emitter.isTrue(keeps),
                        list,
                        emitter.value(Variable.index(level)));
                return keeps.flags();
            });
            return new Value(Primitive.INT, List.of(list), Emitter.TRUE, flags);
        }
        String merge = emitter.variable("merge_begin(" + count + ")");
        String flags = repeat(emitter, call, merge + ".width < " + merge + ".count", () -> {
            Variable.bindIndex(emitter, level, 0, "list_word(%1$s.source, %1$s.right)".formatted(merge));
            Variable.bindIndex(emitter, level, 1, "list_word(%1$s.source, %1$s.left)".formatted(merge));
            Value precedes = emitter.value(condition);
            emitter.statement("$0 = merge_step($0, $1);", merge, emitter.isTrue(precedes));
            return precedes.flags();
        });
        return new Value(Primitive.INT, List.of(emitter.let("$0.source", merge)), Emitter.TRUE, flags);
    }
}
