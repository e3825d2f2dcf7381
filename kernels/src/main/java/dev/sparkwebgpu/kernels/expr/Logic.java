package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.Primitive;
import java.util.ArrayList;
import java.util.List;

/** Three-valued logic, and tests for null. */
public enum Logic implements Operation {
    AND,
    OR,
    NOT,
    IS_NULL,
    IS_NOT_NULL,
    /** Equality under which null equals null. */
    IS_SAME;

    @Override
    public Value emit(Emitter emitter, Expr call) {
        List<Value> operands = emitter.values(call.arguments());
        Value first = operands.get(0);
        return switch (this) {
            case AND ->
                negated(
                        emitter,
                        or(
                                emitter,
                                operands.stream()
                                        .map(operand -> negated(emitter, operand))
                                        .toList()));
            case OR -> or(emitter, operands);
            case NOT -> negated(emitter, first);
            case IS_NULL -> bool(emitter.not(first.valid()), Emitter.TRUE, first.flags());
            case IS_NOT_NULL -> bool(first.valid(), Emitter.TRUE, first.flags());
            case IS_SAME -> same(emitter, first, operands.get(1));
        };
    }

    /** An operand's flags count only if no earlier operand was true. */
    private static Value or(Emitter emitter, List<Value> operands) {
        String decided = Emitter.FALSE;
        List<String> flags = new ArrayList<>();
        for (Value operand : operands) {
            flags.add(emitter.pick(decided, Emitter.NO_FLAGS, operand.flags()));
            decided = emitter.any(List.of(decided, emitter.isTrue(operand)));
        }
        String noneNull = emitter.all(operands.stream().map(Value::valid).toList());
        return bool(decided, emitter.any(List.of(decided, noneNull)), emitter.union(flags));
    }

    private static Value negated(Emitter emitter, Value operand) {
        return bool(emitter.not(operand.code()), operand.valid(), operand.flags());
    }

    private static Value same(Emitter emitter, Value left, Value right) {
        String equal = emitter.let(Comparison.EQUAL.template(left.register()), left, right);
        return bool(
                emitter.let("$0 == $1 && (!$0 || $2)", left.valid(), right.valid(), equal),
                Emitter.TRUE,
                emitter.union(List.of(left.flags(), right.flags())));
    }

    private static Value bool(String code, String valid, String flags) {
        return new Value(Primitive.BOOLEAN, List.of(code), valid, flags);
    }
}
