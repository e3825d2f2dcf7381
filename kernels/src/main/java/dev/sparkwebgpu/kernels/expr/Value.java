package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.List;

/**
 * The WGSL names of a computed expression.
 *
 * @param parts the value, or each piece of a text value
 * @param valid false for null
 * @param flags the {@link Flag}s that computing the value raises. They count only if the consuming operation passes
 *     them on
 */
public record Value(ScalarType type, List<String> parts, String valid, String flags) {
    public String code() {
        return parts.get(0);
    }

    public Register register() {
        return type.register();
    }

    public Value with(String newValid, String newFlags) {
        return new Value(type, parts, newValid, newFlags);
    }
}
