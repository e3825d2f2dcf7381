package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names of WGSL's own types. */
final class PredeclaredTypes {
    /** The shape that a name such as {@code vec3} or {@code mat2x4} gives. A vector has no columns. */
    record Shape(int columns, int rows) {
        boolean isVector() {
            return columns == 0;
        }

        WgslType of(WgslType.Scalar element) {
            return isVector() ? new WgslType.Vector(rows, element) : new WgslType.Matrix(columns, rows, element);
        }
    }

    private static final Map<String, Shape> SHAPES = shapes();
    private static final Map<String, WgslType> COMPLETE = completeTypes();
    private static final Set<String> OPAQUE = Set.of(
            "sampler",
            "sampler_comparison",
            "binding_array",
            "acceleration_structure",
            "ray_query",
            "RayDesc",
            "RayIntersection",
            "ptr");

    private PredeclaredTypes() {}

    /** The type of a name that needs no template list, such as {@code u32} or {@code vec3f}. */
    static @Nullable WgslType complete(String name) {
        return COMPLETE.get(name);
    }

    static @Nullable Shape shape(String name) {
        return SHAPES.get(name);
    }

    static boolean isOpaque(String name) {
        return name.startsWith("texture_") || OPAQUE.contains(name);
    }

    /** Whether a '<' after this name, in an expression, opens a template list. */
    static boolean isTemplatedCallee(String name) {
        return name.equals("bitcast") || name.equals("array") || SHAPES.containsKey(name);
    }

    private static Map<String, Shape> shapes() {
        Map<String, Shape> shapes = new HashMap<>();
        for (int rows = 2; rows <= 4; rows++) {
            shapes.put("vec" + rows, new Shape(0, rows));
            for (int columns = 2; columns <= 4; columns++) {
                shapes.put("mat" + columns + "x" + rows, new Shape(columns, rows));
            }
        }
        return Map.copyOf(shapes);
    }

    private static Map<String, WgslType> completeTypes() {
        Map<String, WgslType> types = new HashMap<>();
        for (WgslType.Scalar scalar : WgslType.Scalar.values()) {
            types.put(scalar.toString(), scalar);
        }
        SHAPES.forEach((name, shape) -> {
            types.put(name + "f", shape.of(WgslType.Scalar.F32));
            types.put(name + "h", shape.of(WgslType.Scalar.F16));
            if (shape.isVector()) {
                types.put(name + "i", shape.of(WgslType.Scalar.I32));
                types.put(name + "u", shape.of(WgslType.Scalar.U32));
            }
        });
        return Map.copyOf(types);
    }
}
