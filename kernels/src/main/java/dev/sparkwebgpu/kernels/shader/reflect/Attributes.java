package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The attributes of a declaration or a struct member, by name. */
record Attributes(Map<String, Attribute> byName) {
    static final Attributes NONE = new Attributes(Map.of());

    record Attribute(String name, List<Expression> arguments, int line) {
        Expression onlyArgument() {
            if (arguments.size() != 1) {
                throw new WgslException(line, "@" + name + " takes 1 argument, not " + arguments.size());
            }
            return arguments.get(0);
        }
    }

    @Nullable
    Attribute find(String name) {
        return byName.get(name);
    }
}
