package dev.sparkwebgpu.kernels.expr.json;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.function.FloatText;
import java.util.List;

/** The JSON of a scalar whose cast to a string is not JSON already. */
enum Encoding implements StrictOperation {
    STRING,
    FLOATING_POINT;

    private static final int USUAL_BYTES = 32;

    @Override
    public int pieces(List<Expr> arguments) {
        return 1;
    }

    @Override
    public int heapBytes(List<Expr> arguments) {
        return this == STRING ? USUAL_BYTES : FloatText.MOST_BYTES;
    }

    @Override
    public int codeSize() {
        return this == STRING ? 30 : FloatText.FORMAT.codeSize();
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value value = operands.get(0);
        if (this == STRING) {
            return Outcome.of(emitter.let("json_quoted($0)", value))
                    .doubtIf(Flag.INVALID_UTF8, emitter.let("!text_is_utf8($0)", value));
        }
        String text = emitter.let(
                "json_floating(u64($0), $1, $2)",
                value,
                value.type() == Primitive.DOUBLE,
                FloatText.JAVA_WRITES_SHORTEST);
        return Outcome.of(emitter.let("$0.piece", text)).doubtIf(Flag.PRECISION, emitter.let("!$0.known", text));
    }
}
