package dev.sparkwebgpu.kernels.expr.tensor;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** Where an element of a transposed tensor is in the original. The operands are its index, then the original's shape. */
record SourceIndex(List<Integer> permutation) implements StrictOperation {
    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        List<String> shape = operands.stream()
                .skip(1)
                .map(size -> emitter.let("u32($0)", size))
                .toList();
        String[] coordinates = new String[shape.size()];
        String left = emitter.let("u32($0)", operands.get(0));
        for (int position = shape.size() - 1; position >= 0; position--) {
            int axis = permutation.get(position);
            String outer = emitter.let("$0 / $1", left, shape.get(axis));
            coordinates[axis] = emitter.let("$0 - $1 * $2", left, outer, shape.get(axis));
            left = outer;
        }
        String source = coordinates[0];
        for (int axis = 1; axis < shape.size(); axis++) {
            source = emitter.let("$0 * $1 + $2", source, shape.get(axis), coordinates[axis]);
        }
        return Outcome.of(emitter.let("i32($0)", source));
    }
}
