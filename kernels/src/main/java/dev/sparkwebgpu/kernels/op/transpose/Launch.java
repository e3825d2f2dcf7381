package dev.sparkwebgpu.kernels.op.transpose;

import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.List;

/**
 * A kernel, and what it needs to transpose one tensor.
 *
 * @param axes what the kernel counts along, innermost first
 * @param words the kernel's own parameters
 */
record Launch(KernelSource source, long invocationsPerTensor, List<Transposition.Axis> axes, List<Integer> words) {}
