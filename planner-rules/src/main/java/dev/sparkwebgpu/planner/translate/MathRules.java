package dev.sparkwebgpu.planner.translate;

import java.util.List;

/** Exponentials, logarithms, trigonometry and the other functions of doubles. */
final class MathRules {
    static final List<FunctionRule<?>> ALL = List.of();

    private MathRules() {}
}
