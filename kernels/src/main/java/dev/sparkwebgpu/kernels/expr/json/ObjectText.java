package dev.sparkwebgpu.kernels.expr.json;

import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * The JSON of an object. The first operand is null where the result is. Then come, for each member, its key with the
 * colon, and the JSON of its value. Each has one piece, and a member that is null is left out.
 */
enum ObjectText implements Operation {
    OF_MEMBERS;

    private static final int USUAL_BYTES_PER_OPERAND = 24;

    @Override
    public int pieces(List<Expr> arguments) {
        return 1;
    }

    @Override
    public int heapBytes(List<Expr> arguments) {
        return arguments.size() * USUAL_BYTES_PER_OPERAND;
    }

    @Override
    public int codeSize() {
        return 15;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        List<Value> operands = emitter.values(call.arguments());
        Value presence = operands.get(0);
        int count = operands.size() / 2;
        // A `let` would share the room with any other object of this many members.
        String parts = emitter.variable("json_parts(" + count + "u)");
        List<String> flags = new ArrayList<>();
        for (int member = 0; member < count; member++) {
            Value value = operands.get(2 * member + 2);
            emitter.statement(
                    "json_set_part($0, $1u, $2, $3);",
                    parts,
                    member,
                    operands.get(2 * member + 1).code(),
                    emitter.pick(value.valid(), value.code(), Emitter.NO_TEXT));
            flags.add(value.flags());
        }
        return new Value(
                call.type(),
                List.of(emitter.let("json_joined($0, true)", parts)),
                presence.valid(),
                emitter.union(List.of(presence.flags(), emitter.onlyIf(presence.valid(), emitter.union(flags)))));
    }
}
