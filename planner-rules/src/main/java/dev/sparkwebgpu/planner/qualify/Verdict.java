package dev.sparkwebgpu.planner.qualify;

import dev.sparkwebgpu.planner.translate.Blockers;
import java.util.List;

/**
 * Whether one operator would run on the GPU.
 *
 * @param blockers why the whole operator would stay with Spark
 * @param hostBlockers why a stage would have the CPU evaluate a part of it
 */
public record Verdict(List<String> blockers, List<String> hostBlockers) {
    static final Verdict RUNS = new Verdict(List.of(), List.of());

    /** The verdict that the text of an operator's expressions allows. */
    public static Verdict ofText(String operator) {
        return LoggedOperator.withCalls(0, operator).verdict();
    }

    public static Verdict blocked(String reason) {
        return new Verdict(Blockers.split(reason), List.of());
    }
}
