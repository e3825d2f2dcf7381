package dev.sparkwebgpu.planner.translate;

import java.util.List;

/** Functions of regular expressions. */
final class RegexRules {
    static final List<FunctionRule<?>> ALL = List.of();

    private RegexRules() {}
}
