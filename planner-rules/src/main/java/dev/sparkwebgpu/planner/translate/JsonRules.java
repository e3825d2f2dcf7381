package dev.sparkwebgpu.planner.translate;

import java.util.List;

/** Functions that read and write JSON. */
final class JsonRules {
    static final List<FunctionRule<?>> ALL = List.of();

    private JsonRules() {}
}
