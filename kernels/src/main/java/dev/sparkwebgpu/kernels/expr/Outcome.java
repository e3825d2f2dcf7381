package dev.sparkwebgpu.kernels.expr;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a strict operation gives for operands that are not null, as WGSL. {@link ErrorMode} says what follows from
 * {@code overflow} and {@code invalid}.
 *
 * @param doubts the conditions under which the result may differ from Spark's
 */
public record Outcome(List<String> parts, String overflow, String invalid, Map<Flag, String> doubts) {
    public static Outcome of(String code) {
        return of(List.of(code));
    }

    public static Outcome of(List<String> parts) {
        return new Outcome(parts, Emitter.FALSE, Emitter.FALSE, Map.of());
    }

    public Outcome overflowIf(String condition) {
        return new Outcome(parts, condition, invalid, doubts);
    }

    public Outcome invalidIf(String condition) {
        return new Outcome(parts, overflow, condition, doubts);
    }

    public Outcome doubtIf(Flag flag, String condition) {
        Map<Flag, String> more = new TreeMap<>(doubts);
        more.put(flag, condition);
        return new Outcome(parts, overflow, invalid, more);
    }

    public String code() {
        return parts.get(0);
    }
}
