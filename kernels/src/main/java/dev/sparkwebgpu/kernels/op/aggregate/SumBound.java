package dev.sparkwebgpu.kernels.op.aggregate;

/**
 * A column of states that sums the magnitudes of a sum's values. While one group's magnitudes add up to no more than
 * {@code limit}, the sum cannot overflow, in whatever order its values are added.
 */
public record SumBound(int column, long limit) {}
