package dev.sparkwebgpu.kernels.shader.reflect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;

/** Short ways to reflect a source in a test. */
final class Reflections {
    private Reflections() {}

    /** The only entry point. */
    static EntryPoint entryPoint(String source) {
        List<EntryPoint> entryPoints = WgslReflection.reflect(source).entryPoints();
        assertEquals(1, entryPoints.size());
        return entryPoints.get(0);
    }

    static String kernel(String body) {
        return "@compute @workgroup_size(1) fn main() { " + body + " }";
    }

    static String sizedKernel(String size) {
        return "@compute @workgroup_size(" + size + ") fn main() {}";
    }

    static String storage(String type) {
        return "@group(0) @binding(0) var<storage, read_write> data: " + type + ";";
    }

    static WgslType type(String declarations, String type) {
        return WgslReflection.reflect(declarations + storage(type))
                .bindings()
                .get(0)
                .type();
    }

    static void assertRejected(String source, int line, String cause) {
        WgslException exception = assertThrows(WgslException.class, () -> WgslReflection.reflect(source));
        assertEquals("line " + line + ": " + cause, exception.getMessage());
        assertEquals(line, exception.line());
    }
}
