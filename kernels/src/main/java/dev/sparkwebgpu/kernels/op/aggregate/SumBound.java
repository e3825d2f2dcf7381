package dev.sparkwebgpu.kernels.op.aggregate;

/**
 * A column of states that bounds the magnitudes that went into a sum. While its values for one group add up to no more
 * than {@code limit}, the sum overflows in no order.
 */
public record SumBound(int column, long limit) {}
