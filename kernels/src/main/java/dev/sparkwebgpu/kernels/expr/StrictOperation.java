package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.ArrayList;
import java.util.List;

/** An operation that gives null when any operand is null. */
public interface StrictOperation extends Operation {
    Outcome apply(Emitter emitter, ScalarType type, List<Value> operands);

    @Override
    default Value emit(Emitter emitter, Expr call) {
        List<Value> operands = emitter.values(call.arguments());
        Outcome outcome = apply(emitter, call.type(), operands);
        String present = emitter.all(operands.stream().map(Value::valid).toList());
        String failed = call.mode() == ErrorMode.LEGACY
                ? outcome.invalid()
                : emitter.any(List.of(outcome.invalid(), outcome.overflow()));
        List<String> flags = new ArrayList<>(operands.stream().map(Value::flags).toList());
        outcome.doubts().forEach((flag, doubt) -> flags.add(emitter.onlyIf(emitter.both(present, doubt), flag.wgsl())));
        String valid = present;
        if (call.mode() == ErrorMode.ANSI) {
            flags.add(emitter.onlyIf(emitter.both(present, failed), Flag.ERROR.wgsl()));
        } else {
            valid = emitter.both(present, emitter.not(failed));
        }
        return new Value(call.type(), outcome.parts(), valid, emitter.union(flags));
    }
}
