package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.Term;

/** What an expression becomes on the device, or why it stays with Spark. */
public sealed interface Translation {
    record Supported(Term term) implements Translation {}

    record Unsupported(String reason) implements Translation {}
}
