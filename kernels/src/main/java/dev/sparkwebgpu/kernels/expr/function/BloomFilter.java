package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** Whether one of Spark's serialized Bloom filters may hold a long. */
public enum BloomFilter implements StrictOperation {
    MIGHT_CONTAIN;

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        // Pass the filter as a piece, since it can be longer than a Text may be.
        String filter = operands.get(0).code();
        return Outcome.of(emitter.let("bloom_might_contain($0, bitcast<u64>($1))", filter, operands.get(1)))
                .doubtIf(Flag.BAD_VALUE, emitter.let("!bloom_is_known($0)", filter));
    }
}
