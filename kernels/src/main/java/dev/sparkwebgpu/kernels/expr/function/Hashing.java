package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** Spark's hashes. The first operand is the seed. Each later operand updates the hash, unless that operand is null. */
public enum Hashing implements Operation {
    MURMUR3("murmur", "u32"),
    XXHASH64("xx", "u64");

    private final String prefix;
    private final String stateType;

    Hashing(String prefix, String stateType) {
        this.prefix = prefix;
        this.stateType = stateType;
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        List<Value> operands = emitter.values(call.arguments());
        String state = emitter.let("bitcast<$0>($1)", stateType, operands.get(0));
        for (Value operand : operands.subList(1, operands.size())) {
            String next = emitter.let(prefix + template(operand.register()), operand, state);
            state = emitter.pick(operand.valid(), next, state);
        }
        return new Value(
                call.type(),
                List.of(emitter.let("bitcast<$0>($1)", call.type().register().wgsl(), state)),
                Emitter.TRUE,
                emitter.union(operands.stream().map(Value::flags).toList()));
    }

    private static String template(Register register) {
        return switch (register) {
            case BOOL -> "_word(u32($0), $1)";
            case INT -> "_word(bitcast<u32>($0), $1)";
            case LONG -> "_long(bitcast<u64>($0), $1)";
            case FLOAT -> "_word(float_canonical($0), $1)";
            case DOUBLE -> "_long(double_canonical($0), $1)";
            case BIG -> "_big($0, $1)";
            case TEXT -> "_text($0, $1)";
        };
    }
}
