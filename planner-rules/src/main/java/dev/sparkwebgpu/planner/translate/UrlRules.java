package dev.sparkwebgpu.planner.translate;

import java.util.List;

/** Functions of URLs. */
final class UrlRules {
    static final List<FunctionRule<?>> ALL = List.of();

    private UrlRules() {}
}
