package dev.sparkwebgpu.kernels.expr;

import java.io.Serializable;
import java.util.List;

/**
 * Says that a list is a tensor of the input with its axes reordered, so that a transposing kernel can write it whole.
 *
 * @param column the input column that has the elements
 * @param start the index there of the row's first element
 * @param shape the sizes of the input's axes
 */
public record TransposedInput(int column, Expr start, List<Expr> shape, List<Integer> permutation)
        implements Serializable {}
