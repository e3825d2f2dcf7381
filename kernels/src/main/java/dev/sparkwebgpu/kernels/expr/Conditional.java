package dev.sparkwebgpu.kernels.expr;

import java.util.List;

/** Operations that give one of their operands. */
public enum Conditional implements Operation {
    /** Pairs of a condition and a value, then the value for when none is true. */
    CASE,
    COALESCE,
    LEAST,
    GREATEST,
    /** The first operand, with the flags of all. */
    AFTER;

    @Override
    public Value emit(Emitter emitter, Expr call) {
        List<Value> operands = emitter.values(call.arguments());
        return switch (this) {
            case CASE -> firstTrue(emitter, operands);
            case COALESCE -> firstPresent(emitter, operands);
            case LEAST -> withAllFlags(emitter, extreme(emitter, Comparison.LESS, operands), operands);
            case GREATEST -> withAllFlags(emitter, extreme(emitter, Comparison.GREATER, operands), operands);
            case AFTER -> withAllFlags(emitter, operands.get(0), operands);
        };
    }

    @Override
    public int pieces(List<Expr> arguments) {
        return this == AFTER ? arguments.get(0).pieces() : Operation.super.pieces(arguments);
    }

    private static Value firstTrue(Emitter emitter, List<Value> operands) {
        Value result = operands.get(operands.size() - 1);
        for (int arm = operands.size() - 3; arm >= 0; arm -= 2) {
            Value condition = operands.get(arm);
            Value picked = emitter.pick(emitter.isTrue(condition), operands.get(arm + 1), result);
            result = withAllFlags(emitter, picked, List.of(condition, picked));
        }
        return result;
    }

    private static Value firstPresent(Emitter emitter, List<Value> operands) {
        Value result = operands.get(operands.size() - 1);
        for (int index = operands.size() - 2; index >= 0; index--) {
            Value operand = operands.get(index);
            Value picked = emitter.pick(operand.valid(), operand, result);
            result = withAllFlags(emitter, picked, List.of(operand, picked));
        }
        return result;
    }

    /** Nulls are skipped, and the first of equal values stays: that decides between the two zeros. */
    private static Value extreme(Emitter emitter, Comparison better, List<Value> operands) {
        Value best = operands.get(0);
        for (Value next : operands.subList(1, operands.size())) {
            String isBetter = emitter.let(better.template(best.register()), next, best);
            best = emitter.pick(
                    emitter.both(next.valid(), emitter.any(List.of(emitter.not(best.valid()), isBetter))), next, best);
        }
        return best;
    }

    private static Value withAllFlags(Emitter emitter, Value value, List<Value> sources) {
        return value.with(
                value.valid(), emitter.union(sources.stream().map(Value::flags).toList()));
    }
}
