package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A scalar function written as WGSL templates over its operands, {@code $0}, {@code $1} and so on. A null operand gives
 * null. Each template must be safe on any operands, because both sides of a conditional always run.
 *
 * <p>Start with {@link #of}, and add the conditions that apply. Write an {@link Operation} class only for other null
 * rules, for a text result, or for code that varies by type.
 *
 * @param doubts for each flag, the condition that raises it
 * @param fallible whether Spark can raise an error here even with ANSI rules off
 */
public record WgslFunction(
        String value, String overflow, String invalid, Map<Flag, String> doubts, boolean fallible, int codeSize)
        implements StrictOperation {

    public WgslFunction {
        // Sorted, so that a kernel's source is the same in every process.
        doubts = Collections.unmodifiableMap(new TreeMap<>(doubts));
    }

    public static WgslFunction of(String value) {
        return new WgslFunction(value, Emitter.FALSE, Emitter.FALSE, Map.of(), false, 1);
    }

    /** Says when the value has wrapped. The call's {@link ErrorMode} decides what follows. */
    public WgslFunction overflowIf(String condition) {
        return new WgslFunction(value, condition, invalid, doubts, fallible, codeSize);
    }

    /** Says when there is no value. The call's {@link ErrorMode} decides between null and an error. */
    public WgslFunction invalidIf(String condition) {
        return new WgslFunction(value, overflow, condition, doubts, fallible, codeSize);
    }

    /** Says when Spark may raise an error in any mode. Spark then replays the batch. */
    public WgslFunction errorIf(String condition) {
        return doubtIf(Flag.ERROR, condition).mayFail();
    }

    /** Says when the value may differ from Spark's. The CPU then evaluates the expression for that row. */
    public WgslFunction doubtIf(Flag flag, String condition) {
        Map<Flag, String> more = new TreeMap<>(doubts);
        more.merge(flag, condition, (first, second) -> "(" + first + ") || (" + second + ")");
        return new WgslFunction(value, overflow, invalid, more, fallible, codeSize);
    }

    /** Says that Spark may raise an error in any mode, on rows that a {@link #doubtIf} already covers. */
    public WgslFunction mayFail() {
        return new WgslFunction(value, overflow, invalid, doubts, true, codeSize);
    }

    /** Sets the {@link Operation#codeSize}, for a template that calls a large library function. */
    public WgslFunction withCodeSize(int operations) {
        return new WgslFunction(value, overflow, invalid, doubts, fallible, operations);
    }

    @Override
    public boolean failsInAnyMode(List<Expr> arguments) {
        return fallible;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Object[] arguments = operands.toArray();
        Outcome outcome = Outcome.of(emitter.let(value, arguments))
                .overflowIf(test(emitter, overflow, arguments))
                .invalidIf(test(emitter, invalid, arguments));
        for (Map.Entry<Flag, String> doubt : doubts.entrySet()) {
            outcome = outcome.doubtIf(doubt.getKey(), test(emitter, doubt.getValue(), arguments));
        }
        return outcome;
    }

    private static String test(Emitter emitter, String condition, Object[] arguments) {
        return condition.equals(Emitter.FALSE) ? condition : emitter.let(condition, arguments);
    }

    @Override
    public String toString() {
        return value;
    }
}
