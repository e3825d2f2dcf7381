package dev.sparkwebgpu.kernels.shader.reflect;

/**
 * A resource that a module declares.
 *
 * @param minimumBytes the smallest buffer range that may be bound, which has one element of a runtime-sized array; 0
 *     for {@link Kind#OTHER}
 * @param line the line of its name
 */
public record Binding(int group, int binding, String name, Kind kind, WgslType type, long minimumBytes, int line) {
    public enum Kind {
        UNIFORM,
        READ_ONLY_STORAGE,
        STORAGE,
        /** Anything but a single buffer: textures, samplers and binding arrays. */
        OTHER
    }
}
