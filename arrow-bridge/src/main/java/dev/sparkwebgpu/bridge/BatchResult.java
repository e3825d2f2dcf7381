package dev.sparkwebgpu.bridge;

import org.jspecify.annotations.Nullable;

/** What a {@link BatchLoop} has to say of the next rows of its input. */
public sealed interface BatchResult<T> {
    /** Some output of the device. The loop closes it at its next call. */
    record Computed<T>(T value) implements BatchResult<T> {}

    /** The caller must replay this batch, and skip the output rows that the device has given. The batch stays open until the next call. */
    record Failed<T>(Batch input, long skip, DeviceFailure cause) implements BatchResult<T> {}

    /**
     * The caller must replay all that the {@link BatchSource} has not yet given.
     *
     * @param refusal what the source threw, or null if the loop has stopped because of earlier failures
     */
    record GaveUp<T>(@Nullable DeviceFailure refusal) implements BatchResult<T> {}
}
