package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Turns types as written into types with a layout. */
final class TypeResolver {
    private final Definitions definitions;

    /** By struct name. Without it, a struct that holds another twice at each level would take exponential time. */
    private final Map<String, Integer> structDepths = new HashMap<>();

    TypeResolver(Definitions definitions) {
        this.definitions = definitions;
    }

    WgslType resolve(Expression expression) {
        if (!(expression instanceof Expression.Name name)) {
            throw new WgslException(expression.line(), "expected a type");
        }
        if (definitions.declares(name.name())) {
            arguments(name, 0, 0);
            return definitions.declaredType(name);
        }
        WgslType complete = PredeclaredTypes.complete(name.name());
        if (complete != null) {
            arguments(name, 0, 0);
            return complete;
        }
        PredeclaredTypes.Shape shape = PredeclaredTypes.shape(name.name());
        if (shape != null) {
            return shape.of(scalarArgument(name));
        }
        if (PredeclaredTypes.isOpaque(name.name())) {
            return new WgslType.Opaque(spelling(name));
        }
        return switch (name.name()) {
            case "atomic" -> new WgslType.Atomic(scalarArgument(name));
            case "array" -> array(name);
            default -> throw new WgslException(name.line(), "unknown type '" + name.name() + "'");
        };
    }

    WgslType.Struct struct(String name, List<Declaration.Member> declared, int line) {
        if (declared.isEmpty()) {
            throw new WgslException(line, "struct '" + name + "' has no members");
        }
        List<WgslType.Struct.Member> members = new ArrayList<>();
        long end = 0;
        long structAlignment = 1;
        int depth = 0;
        for (Declaration.Member member : declared) {
            WgslType type = resolve(member.type());
            if (members.size() < declared.size() - 1 || !(type instanceof WgslType.RuntimeArray)) {
                Layout.requireFixedSize(type, "member '" + member.name() + "'", member.line());
            }
            long alignment = alignment(member, type);
            long offset = Layout.roundUp(alignment, end);
            members.add(new WgslType.Struct.Member(member.name(), type, offset));
            end = offset + attributeAtLeast(member, "size", type.size());
            structAlignment = Math.max(structAlignment, alignment);
            depth = Math.max(depth, depth(type));
        }
        structDepths.put(name, depth + 1);
        // Unlike WGSL's text, the compiler lets @align pad a struct's size, but not move the struct inside another.
        long placement = members.stream()
                .mapToLong(member -> member.type().alignment())
                .max()
                .orElseThrow();
        return checked(new WgslType.Struct(name, members, Layout.roundUp(structAlignment, end), placement), line);
    }

    private long alignment(Declaration.Member member, WgslType type) {
        long alignment = attributeAtLeast(member, "align", type.alignment());
        if (Long.bitCount(alignment) != 1) {
            throw new WgslException(member.line(), "@align must be a power of two, not " + alignment);
        }
        return alignment;
    }

    /** The value of {@code @align} or {@code @size}, which may only raise the type's own. */
    private long attributeAtLeast(Declaration.Member member, String name, long natural) {
        Attributes.Attribute attribute = member.attributes().find(name);
        if (attribute == null) {
            return natural;
        }
        int value = definitions.integer(attribute.onlyArgument(), "@" + name, 1);
        if (value < natural) {
            throw new WgslException(
                    attribute.line(),
                    "@" + name + " of '" + member.name() + "' must be at least " + natural + ", not " + value);
        }
        return value;
    }

    private WgslType array(Expression.Name name) {
        List<Expression> arguments = arguments(name, 1, 2);
        WgslType element = resolve(arguments.get(0));
        Layout.requireFixedSize(element, "an array's element", name.line());
        WgslType array = arguments.size() == 1
                ? new WgslType.RuntimeArray(element)
                : new WgslType.FixedArray(element, definitions.integer(arguments.get(1), "an array's length", 1));
        return checked(array, name.line());
    }

    private <T extends WgslType> T checked(T type, int line) {
        if (depth(type) > WgslReflection.MAX_NESTING) {
            throw new WgslException(
                    line, "arrays and structs are nested more than " + WgslReflection.MAX_NESTING + " deep");
        }
        Layout.checkSize(type, line);
        return type;
    }

    private int depth(WgslType type) {
        if (type instanceof WgslType.FixedArray array) {
            return depth(array.element()) + 1;
        }
        if (type instanceof WgslType.RuntimeArray array) {
            return depth(array.element()) + 1;
        }
        return type instanceof WgslType.Struct struct ? structDepths.getOrDefault(struct.name(), 0) : 0;
    }

    private WgslType.Scalar scalarArgument(Expression.Name name) {
        WgslType argument = resolve(arguments(name, 1, 1).get(0));
        if (argument instanceof WgslType.Scalar scalar) {
            return scalar;
        }
        throw new WgslException(name.line(), name.name() + " needs a scalar type, not " + argument);
    }

    private static List<Expression> arguments(Expression.Name name, int least, int most) {
        int count = name.templateArguments().size();
        if (count < least || count > most) {
            String expected = least == most ? String.valueOf(least) : least + " or " + most;
            throw new WgslException(
                    name.line(), "'" + name.name() + "' has " + count + " template arguments, but takes " + expected);
        }
        return name.templateArguments();
    }

    private String spelling(Expression.Name name) {
        StringJoiner text = new StringJoiner(", ", name.name() + "<", ">").setEmptyValue(name.name());
        for (Expression argument : name.templateArguments()) {
            text.add(
                    argument instanceof Expression.Name inner
                            ? spelling(inner)
                            : String.valueOf(definitions.integer(argument, "an array's length", 1)));
        }
        return text.toString();
    }
}
