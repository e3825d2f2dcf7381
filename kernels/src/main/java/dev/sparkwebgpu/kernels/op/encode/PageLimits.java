package dev.sparkwebgpu.kernels.op.encode;

/** The most that a page and a dictionary hold. A page's bytes are only a target, which goes by the average row. */
public record PageLimits(int pageRows, int pageBytes, int dictionaryBytes) {}
