package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.List;

/**
 * What a WGSL module asks of the device and of its caller.
 *
 * @param entryPoints the compute entry points, in source order
 * @param bindings every declared resource, used or not, by group and then binding
 */
public record ShaderInterface(List<EntryPoint> entryPoints, List<Binding> bindings) {
    public ShaderInterface {
        entryPoints = List.copyOf(entryPoints);
        bindings = List.copyOf(bindings);
    }
}
