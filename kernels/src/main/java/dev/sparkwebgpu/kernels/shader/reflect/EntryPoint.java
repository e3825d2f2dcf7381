package dev.sparkwebgpu.kernels.shader.reflect;

/**
 * A compute entry point.
 *
 * @param workgroupMemoryBytes the sum over the workgroup variables that it uses, directly or through calls, each
 *     rounded up to 16 bytes
 * @param line the line of its name
 */
public record EntryPoint(String name, WorkgroupSize workgroupSize, long workgroupMemoryBytes, int line) {}
