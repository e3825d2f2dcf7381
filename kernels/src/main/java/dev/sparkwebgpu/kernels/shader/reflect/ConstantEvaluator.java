package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.List;

/** Evaluates constant expressions, with each override at its default. */
final class ConstantEvaluator {
    private final Definitions definitions;

    ConstantEvaluator(Definitions definitions) {
        this.definitions = definitions;
    }

    Constant evaluate(Expression expression) {
        int line = expression.line();
        if (expression instanceof Expression.Literal literal) {
            return Literals.read(literal);
        }
        if (expression instanceof Expression.Name name) {
            return definitions.declaredValue(name);
        }
        if (expression instanceof Expression.Unary unary) {
            List<Constant> operand = List.of(evaluate(unary.operand()));
            return Vectors.componentwise(operand, line, x -> Operators.unary(unary.operator(), x.get(0), line));
        }
        if (expression instanceof Expression.Binary binary) {
            return Vectors.binary(binary.operator(), List.of(evaluate(binary.left()), evaluate(binary.right())), line);
        }
        if (expression instanceof Expression.Index index) {
            return element(evaluate(index.base()), definitions.integer(index.index(), "an index", 0), line);
        }
        if (expression instanceof Expression.Member member) {
            return member(evaluate(member.base()), member.member(), line);
        }
        return call((Expression.Call) expression);
    }

    private Constant call(Expression.Call call) {
        List<Constant> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            arguments.add(evaluate(argument));
        }
        String name = call.callee().name();
        int line = call.line();
        if (definitions.declares(name)) {
            return Constructors.construct(definitions.calledType(call.callee()), arguments, line);
        }
        PredeclaredTypes.Shape shape = PredeclaredTypes.shape(name);
        boolean inferred = call.callee().templateArguments().isEmpty();
        if (shape != null && shape.isVector() && inferred) {
            return Constructors.inferredVector(shape.rows(), arguments, line);
        }
        if (name.equals("array") && inferred) {
            return Constructors.inferredArray(arguments, line);
        }
        if (PredeclaredTypes.complete(name) != null || (!inferred && !name.equals("bitcast"))) {
            return Constructors.construct(definitions.type(call.callee()), arguments, line);
        }
        return Builtins.call(name, arguments, line);
    }

    private static Constant element(Constant base, int index, int line) {
        if (base instanceof Constant.Vector vector
                && index < vector.components().size()) {
            return vector.components().get(index);
        }
        if (base instanceof Constant.Aggregate array) {
            if (array.type() instanceof WgslType.FixedArray type && index < type.length()) {
                return part(array, index, type.element(), line);
            }
            if (array.type() == null && index < array.parts().size()) {
                return array.parts().get(index);
            }
        }
        throw new WgslException(line, base + " has no element " + index);
    }

    private static Constant member(Constant base, String name, int line) {
        if (base instanceof Constant.Vector vector) {
            return Vectors.swizzle(vector, name, line);
        }
        if (base instanceof Constant.Aggregate struct && struct.type() instanceof WgslType.Struct type) {
            for (int i = 0; i < type.members().size(); i++) {
                if (type.members().get(i).name().equals(name)) {
                    return part(struct, i, type.members().get(i).type(), line);
                }
            }
        }
        throw new WgslException(line, base + " has no member '" + name + "'");
    }

    private static Constant part(Constant.Aggregate aggregate, int index, WgslType type, int line) {
        return aggregate.parts().isEmpty()
                ? Constructors.construct(type, List.of(), line)
                : Conversions.implicit(aggregate.parts().get(index), type, line);
    }
}
