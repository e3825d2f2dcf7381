package dev.sparkwebgpu.kernels.shader.reflect;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Builds constants as {@code u32(x)}, {@code vec3(x, y, z)} and other calls of a type do. */
final class Constructors {
    private static final Constant ZERO = new Constant.Integral(NumberType.ABSTRACT_INT, BigInteger.ZERO);

    private Constructors() {}

    static Constant construct(WgslType type, List<Constant> arguments, int line) {
        if (type instanceof WgslType.Scalar scalar) {
            checkCount(type, 1, arguments, line);
            return Conversions.explicit(arguments.isEmpty() ? ZERO : arguments.get(0), scalar, line);
        }
        if (type instanceof WgslType.Vector vector) {
            return new Constant.Vector(components(vector.length(), arguments, line).stream()
                    .map(component -> Conversions.explicit(component, vector.element(), line))
                    .toList());
        }
        if (type instanceof WgslType.FixedArray array) {
            checkCount(type, array.length(), arguments, line);
            return new Constant.Aggregate(type, arguments);
        }
        if (type instanceof WgslType.Struct struct) {
            checkCount(type, struct.members().size(), arguments, line);
            return new Constant.Aggregate(type, arguments);
        }
        throw new WgslException(line, "cannot evaluate " + type + "() in a size or an index");
    }

    /** A vector whose component type follows from the arguments. */
    static Constant inferredVector(int length, List<Constant> arguments, int line) {
        return new Constant.Vector(Conversions.unify(components(length, arguments, line), line));
    }

    /** An array whose element type and length follow from the arguments. */
    static Constant inferredArray(List<Constant> arguments, int line) {
        if (arguments.isEmpty()) {
            throw new WgslException(line, "array() needs a type or an element");
        }
        return new Constant.Aggregate(null, Conversions.unify(arguments, line));
    }

    private static List<Constant> components(int length, List<Constant> arguments, int line) {
        List<Constant> components = new ArrayList<>();
        arguments.forEach(argument -> components.addAll(Vectors.components(argument)));
        if (components.size() <= 1) {
            return Collections.nCopies(length, components.isEmpty() ? ZERO : components.get(0));
        }
        if (components.size() != length) {
            throw new WgslException(line, "vec" + length + " cannot be made of " + components.size() + " components");
        }
        return components;
    }

    private static void checkCount(WgslType type, int expected, List<Constant> arguments, int line) {
        if (!arguments.isEmpty() && arguments.size() != expected) {
            throw new WgslException(line, type + "() has " + arguments.size() + " arguments, but takes " + expected);
        }
    }
}
