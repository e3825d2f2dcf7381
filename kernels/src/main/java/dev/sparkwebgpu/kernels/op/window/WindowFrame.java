package dev.sparkwebgpu.kernels.op.window;

import java.io.Serializable;

/** The rows that an aggregate reads for the current row, within that row's partition. */
public record WindowFrame(Bound lower, Bound upper) implements Serializable {}
