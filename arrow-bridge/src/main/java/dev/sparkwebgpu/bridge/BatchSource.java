package dev.sparkwebgpu.bridge;

import org.jspecify.annotations.Nullable;

/** The input of one partition. */
public interface BatchSource {
    /** Returns at least one row, in a batch that the caller closes, or null at the end. */
    @Nullable
    HostBatch next(BatchSize size);
}
