package dev.sparkwebgpu.kernels.expr.function;

/** Ways to round. Each is also a constant of the same name in the WGSL library. */
public enum RoundingRule {
    HALF_UP,
    HALF_EVEN,
    FLOOR,
    CEILING,
    DOWN
}
