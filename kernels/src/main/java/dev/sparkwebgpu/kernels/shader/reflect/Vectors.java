package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Applies scalar operations to constants that may be vectors. */
final class Vectors {
    private Vectors() {}

    /** Applies the operation to each component in turn. A scalar among vectors stands for all its components. */
    static Constant componentwise(List<Constant> operands, int line, Function<List<Constant>, Constant> operation) {
        int length = 0;
        for (Constant operand : operands) {
            if (operand instanceof Constant.Vector vector) {
                if (length != 0 && length != vector.components().size()) {
                    throw new WgslException(line, "the vectors differ in length");
                }
                length = vector.components().size();
            }
        }
        if (length == 0) {
            return operation.apply(operands);
        }
        List<Constant> results = new ArrayList<>();
        for (int i = 0; i < length; i++) {
            List<Constant> scalars = new ArrayList<>();
            for (Constant operand : operands) {
                scalars.add(
                        operand instanceof Constant.Vector vector
                                ? vector.components().get(i)
                                : operand);
            }
            results.add(operation.apply(scalars));
        }
        return new Constant.Vector(results);
    }

    static Constant binary(Token operator, List<Constant> operands, int line) {
        return componentwise(operands, line, pair -> Operators.binary(operator, pair.get(0), pair.get(1), line));
    }

    /** Joins the components with an operator. */
    static Constant reduce(Token operator, Constant value, int line) {
        List<Constant> components = components(value);
        Constant result = components.get(0);
        for (Constant component : components.subList(1, components.size())) {
            result = Operators.binary(operator, result, component, line);
        }
        return result;
    }

    /** The components of a vector, or the value itself. */
    static List<Constant> components(Constant value) {
        return value instanceof Constant.Vector vector ? vector.components() : List.of(value);
    }

    static Constant swizzle(Constant.Vector vector, String letters, int line) {
        String alphabet = "xyzw".indexOf(letters.charAt(0)) >= 0 ? "xyzw" : "rgba";
        List<Constant> picked = new ArrayList<>();
        for (int i = 0; i < letters.length(); i++) {
            int index = alphabet.indexOf(letters.charAt(i));
            if (index < 0 || index >= vector.components().size() || i == alphabet.length()) {
                throw new WgslException(line, "the vector has no member '" + letters + "'");
            }
            picked.add(vector.components().get(index));
        }
        return picked.size() == 1 ? picked.get(0) : new Constant.Vector(picked);
    }
}
