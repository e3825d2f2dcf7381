package dev.sparkwebgpu.kernels.op.join;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** Reads a join's index. The first operand is the number of the index's column. */
enum IndexPart implements StrictOperation {
    START("join_matches($0, $1).x"),
    COUNT("join_matches($0, $1).y"),
    ROW("join_row($0, $1)"),
    IS_EMPTY("$0.rows == 0u"),
    HAS_NULL_KEY("$0.has_null_key");

    private final String template;

    IndexPart(String template) {
        this.template = template;
    }

    static String index(Emitter emitter, Value column) {
        return emitter.let("join_index($0)", column);
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value last = operands.get(operands.size() - 1);
        Outcome outcome = Outcome.of(emitter.let(template, index(emitter, operands.get(0)), last));
        return this == ROW ? outcome.invalidIf(emitter.let("$0 < 0", last)) : outcome;
    }
}
