package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Joins the texts that are not null. The first operand is the separator, and the result is null only if the separator
 * is.
 */
public enum Joining implements Operation {
    WITH_SEPARATOR;

    @Override
    public int pieces(List<Expr> arguments) {
        long separators = (long) arguments.get(0).pieces() * Math.max(arguments.size() - 2, 0);
        long texts = arguments.stream().skip(1).mapToLong(Expr::pieces).sum();
        return (int) Math.max(1, Math.min(Short.MAX_VALUE, separators + texts));
    }

    @Override
    public Value emit(Emitter emitter, Expr call) {
        List<Value> operands = emitter.values(call.arguments());
        Value separator = operands.get(0);
        List<String> pieces = new ArrayList<>();
        String anyBefore = Emitter.FALSE;
        for (Value text : operands.subList(1, operands.size())) {
            if (!pieces.isEmpty()) {
                addIf(emitter, emitter.both(anyBefore, text.valid()), separator, pieces);
            }
            addIf(emitter, text.valid(), text, pieces);
            anyBefore = emitter.any(List.of(anyBefore, text.valid()));
        }
        return new Value(
                call.type(),
                pieces.isEmpty() ? List.of(Emitter.NO_TEXT) : pieces,
                separator.valid(),
                emitter.union(operands.stream().map(Value::flags).toList()));
    }

    private static void addIf(Emitter emitter, String condition, Value text, List<String> pieces) {
        text.parts().forEach(piece -> pieces.add(emitter.pick(condition, piece, Emitter.NO_TEXT)));
    }
}
