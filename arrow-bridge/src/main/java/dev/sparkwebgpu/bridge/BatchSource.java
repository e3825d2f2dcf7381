package dev.sparkwebgpu.bridge;

import org.jspecify.annotations.Nullable;

/** The input of one partition. */
public interface BatchSource {
    /**
     * Returns at least one row, in a batch that the caller closes, or null at the end. Throws {@link DeviceFailure} if the
     * rest of the input is not for the device.
     */
    @Nullable
    Batch next(BatchSize size);

    /** True only if the latest batch was the last. Asking neither ends that batch nor raises an error of later rows. */
    default boolean isAtEnd() {
        return false;
    }

    /** Whether reading is slow enough to be always worth doing while the device works. */
    default boolean wantsReadAhead() {
        return false;
    }
}
