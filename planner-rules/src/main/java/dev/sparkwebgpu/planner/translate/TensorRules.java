package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.functions.tensor.TensorTranspose;
import dev.sparkwebgpu.functions.tensor.TensorWhere;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.tensor.TransposeTerms;
import dev.sparkwebgpu.kernels.expr.tensor.WhereTerms;
import java.util.List;

/** How the tensor functions run on the device. */
public final class TensorRules {
    public static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.of(TensorTranspose.class, "`tensor_transpose`", TensorRules::transpose)
                    .over(FunctionRule.Operands.TRANSPARENT)
                    .onlyIf(
                            transpose -> transpose.constantPermutation().isPresent(),
                            "its permutation is not a constant"),
            FunctionRule.of(TensorWhere.class, "`tensor_where`", TensorRules::where)
                    .over(FunctionRule.Operands.TRANSPARENT));

    private TensorRules() {}

    private static Term transpose(TensorTranspose transpose, Call call) {
        List<Integer> permutation = transpose.constantPermutation().orElseThrow();
        return transpose.isFlat()
                ? TransposeTerms.flat(call.list(0), call.list(1), permutation)
                : TransposeTerms.nested(call.list(0), permutation);
    }

    private static Term where(TensorWhere where, Call call) {
        return where.isFlat()
                ? WhereTerms.flat(call.term(0), call.list(1), call.list(2), call.list(3))
                : WhereTerms.nested(call.term(0), call.list(1), call.list(2));
    }
}
