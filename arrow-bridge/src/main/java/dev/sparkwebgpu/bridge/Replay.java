package dev.sparkwebgpu.bridge;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Computes on the CPU what a program would have computed. Errors must come lazily, at the row that has them.
 *
 * @param <T> the unit of output: a row, or a batch
 */
public interface Replay<T> {
    /** The output for a batch, after its first {@code skippedRows}. The batch stays open while this is read. */
    Iterator<T> batch(Batch input, long skippedRows, DeviceFailure cause);

    /** The output for all that the {@link BatchSource} has not yet given. {@code refusal} is what the source threw, if it did. */
    Iterator<T> rest(@Nullable DeviceFailure refusal);
}
