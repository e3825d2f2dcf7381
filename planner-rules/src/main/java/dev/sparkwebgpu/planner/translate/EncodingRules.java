package dev.sparkwebgpu.planner.translate;

import java.util.List;

/** Encodings of bytes as text, and digests. */
final class EncodingRules {
    static final List<FunctionRule<?>> ALL = List.of();

    private EncodingRules() {}
}
