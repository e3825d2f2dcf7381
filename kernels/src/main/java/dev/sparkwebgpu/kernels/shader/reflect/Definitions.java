package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.HashMap;
import java.util.Map;

/**
 * The values and types that a module's names stand for.
 *
 * <p>Each is worked out once, and only when the interface depends on it, so a constant that reflection cannot evaluate
 * does no harm elsewhere.
 */
final class Definitions {
    private final ModuleScope module;
    private final ConstantEvaluator evaluator;
    private final TypeResolver resolver;
    private final Map<String, Constant> values = new HashMap<>();
    private final Map<String, WgslType> types = new HashMap<>();

    Definitions(ModuleScope module) {
        this.module = module;
        this.evaluator = new ConstantEvaluator(this);
        this.resolver = new TypeResolver(this);
    }

    WgslType type(Expression expression) {
        return resolver.resolve(expression);
    }

    /** The type of a variable in an address space that allows no initializer. */
    WgslType variableType(Declaration declaration, Declaration.Variable variable) {
        if (variable.type() == null) {
            throw new WgslException(declaration.line(), "'" + declaration.name() + "' needs a type");
        }
        return type(variable.type());
    }

    /** Evaluates a size or an index, which must lie between the minimum and the largest {@code int}. */
    int integer(Expression expression, String role, int minimum) {
        Constant constant = evaluator.evaluate(expression);
        if (!(constant instanceof Constant.Integral integral)) {
            throw new WgslException(expression.line(), role + " must be an integer, not " + constant);
        }
        if (integral.value().bitLength() >= Integer.SIZE || integral.value().intValue() < minimum) {
            throw new WgslException(
                    expression.line(),
                    role + " must be from " + minimum + " to " + Integer.MAX_VALUE + ", not " + constant);
        }
        return integral.value().intValue();
    }

    /** Whether the module declares the name, which then hides any built-in. */
    boolean declares(String name) {
        return module.find(name) != null;
    }

    Constant declaredValue(Expression.Name name) {
        return lookUp(name, values, "a constant");
    }

    WgslType declaredType(Expression.Name name) {
        return lookUp(name, types, "a type");
    }

    /** The declared type that a constant expression calls. */
    WgslType calledType(Expression.Name name) {
        return lookUp(name, types, "constant");
    }

    private <T> T lookUp(Expression.Name name, Map<String, T> defined, String expected) {
        Declaration declaration = module.find(name.name());
        if (declaration == null) {
            throw new WgslException(name.line(), "'" + name.name() + "' is not declared");
        }
        define(declaration);
        T definition = defined.get(name.name());
        if (definition == null) {
            throw new WgslException(name.line(), "'" + name.name() + "' is not " + expected);
        }
        return definition;
    }

    private void define(Declaration declaration) {
        String name = declaration.name();
        Declaration.Body body = declaration.body();
        if (declaration.isFunction()
                || body instanceof Declaration.Variable
                || values.containsKey(name)
                || types.containsKey(name)) {
            return;
        }
        // Dependencies first: met inside an expression, they would multiply its depth by the length of their chain.
        module.dependencies(declaration).forEach(this::define);
        if (body instanceof Declaration.Value value) {
            values.put(name, evaluate(declaration, value));
        } else if (body instanceof Declaration.Alias alias) {
            types.put(name, resolver.resolve(alias.type()));
        } else if (body instanceof Declaration.Struct struct) {
            types.put(name, resolver.struct(name, struct.members(), declaration.line()));
        }
    }

    private Constant evaluate(Declaration declaration, Declaration.Value value) {
        if (value.initializer() == null) {
            throw missingDefault(declaration);
        }
        Constant constant = evaluator.evaluate(value.initializer());
        if (value.type() != null) {
            return Conversions.implicit(constant, type(value.type()), declaration.line());
        }
        return value.overridable() ? Conversions.concrete(constant, declaration.line()) : constant;
    }

    static WgslException missingDefault(Declaration override) {
        return new WgslException(
                override.line(),
                "override '" + override.name() + "' needs a default, because kernels are given no pipeline constants");
    }
}
