package dev.sparkwebgpu.kernels.op.transpose;

import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The kernel that gathers each output word straight from the input. It suits any transposition. */
final class DirectKernel {
    private static final Map<ElementWidth, KernelSource> SOURCES = new ConcurrentHashMap<>();

    private DirectKernel() {}

    static Launch launch(Transposition transposition, ElementWidth width) {
        KernelSource source = SOURCES.computeIfAbsent(
                width, key -> key.link("transpose_direct", WgslLibrary.resource("transpose/direct.wgsl")));
        int words = width.wordsTouched(transposition.elements());
        return new Launch(source, words, transposition.mergedAxes(), List.of(words));
    }
}
