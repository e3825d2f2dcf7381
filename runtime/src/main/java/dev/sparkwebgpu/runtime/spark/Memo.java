package dev.sparkwebgpu.runtime.spark;

import java.io.Serializable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is computed on first use. The value is not serialized with its plan node. */
public final class Memo<T> implements Serializable {
    private static final long serialVersionUID = 1L;

    private transient @Nullable T value;

    public synchronized T get(Supplier<T> maker) {
        if (value == null) {
            value = maker.get();
        }
        return value;
    }
}
