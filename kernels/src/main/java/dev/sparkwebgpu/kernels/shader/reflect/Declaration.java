package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A module-scope declaration.
 *
 * @param references the names it mentions that are not its own locals; those of built-ins are among them
 */
record Declaration(String name, int line, Attributes attributes, Body body, Set<String> references) {
    sealed interface Body {}

    /** A {@code const} or an {@code override}. */
    record Value(
            boolean overridable,
            Expression.@Nullable Name type,
            @Nullable Expression initializer) implements Body {}

    /** The address space and the access mode are empty where the source omits them. */
    record Variable(String addressSpace, String accessMode, Expression.@Nullable Name type) implements Body {}

    record Alias(Expression.Name type) implements Body {}

    record Struct(List<Member> members) implements Body {}

    record Member(String name, Attributes attributes, Expression.Name type, int line) {}

    record Function() implements Body {}

    boolean isFunction() {
        return body instanceof Function;
    }
}
