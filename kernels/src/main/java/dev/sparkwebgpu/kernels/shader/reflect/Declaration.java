package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A module-scope declaration.
 *
 * @param references how often it mentions each name that is not its own local; built-ins are among them
 */
record Declaration(String name, int line, Attributes attributes, Body body, Map<String, Integer> references) {
    sealed interface Body {}

    /** A {@code const} or an {@code override}. */
    record Value(
            boolean overridable,
            Expression.@Nullable Name type,
            @Nullable Expression initializer) implements Body {}

    /** The address space and the access mode are empty where the source omits them. */
    record Variable(
            String addressSpace,
            String accessMode,
            Expression.@Nullable Name type,
            @Nullable Expression initializer) implements Body {}

    record Alias(Expression.Name type) implements Body {}

    record Struct(List<Member> members) implements Body {}

    record Member(String name, Attributes attributes, Expression.Name type, int line) {}

    /** {@code parametersAt} is the index in the source just after the opening parenthesis. */
    record Function(List<Member> parameters, int parametersAt, Block block) implements Body {}

    /** A function's body: the index in the source just after its opening brace, its size, and its variables. */
    record Block(int statementsAt, int tokens, List<Local> variables) {}

    /** A variable of which each invocation has its own. */
    record Local(
            String name,
            Expression.@Nullable Name type,
            @Nullable Expression initializer,
            int line) {}

    boolean isFunction() {
        return body instanceof Function;
    }
}
