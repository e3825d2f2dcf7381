package dev.sparkwebgpu.bridge;

import org.jspecify.annotations.Nullable;

/** The input of one partition. */
public interface BatchSource {
    /** Returns at least one row, in a batch that the caller closes, or null at the end. */
    @Nullable
    InputBatch next(BatchSize size);

    /** Whether reading is slow enough to be always worth doing while the device works. */
    default boolean wantsReadAhead() {
        return false;
    }
}
