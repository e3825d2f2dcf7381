package dev.sparkwebgpu.kernels.op.join;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/**
 * The first row of a join's table that has the probing row's keys, or -1. The operands are the index's column, the
 * keys' hash, whether all keys are present, and whether they equal the keys of the table's row at a {@link Position}.
 */
record Find(int variable) implements Operation {
    @Override
    public boolean hasOwnScope() {
        return true;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        List<Value> operands = emitter.values(call.arguments().subList(0, 3));
        String index = IndexPart.index(emitter, operands.get(0));
        String mask = emitter.let("$0.slot_count - 1u", index);
        String slot = emitter.variable(emitter.let("bitcast<u32>($0) & $1", operands.get(1), mask));
        String found = emitter.variable("-1i");
        // The table is at most half full, so an empty slot ends the search.
        emitter.block(
                "while (%s && %s < 0 && input[%s.slots + %s] != 0u)"
                        .formatted(operands.get(2).code(), found, index, slot),
                () -> {
                    String row = Position.variable(variable);
                    emitter.statement("let $0 = i32(~input[$1.slots + $2]);", row, index, slot);
                    emitter.statement(
                            "$0 = select(-1i, $1, $2);",
                            found,
                            row,
                            emitter.isTrue(emitter.value(call.arguments().get(3))));
                    emitter.statement("$0 = ($0 + 1u) & $1;", slot, mask);
                });
        // The table's own keys raised their flags when it was indexed.
        return new Value(
                Primitive.INT, List.of(found), Emitter.TRUE, operands.get(1).flags());
    }
}
