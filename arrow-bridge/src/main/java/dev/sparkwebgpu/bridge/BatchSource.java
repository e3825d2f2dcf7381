package dev.sparkwebgpu.bridge;

import org.jspecify.annotations.Nullable;

/** The input of one partition. */
public interface BatchSource {
    /** Whether {@link #next} would give rows. False at the end, and at an error, which waits for that call. */
    boolean hasRows();

    /** Returns at least one row, in a batch that the caller closes, or null at the end. */
    @Nullable
    HostBatch next(BatchSize size);
}
