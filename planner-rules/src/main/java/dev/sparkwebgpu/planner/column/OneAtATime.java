package dev.sparkwebgpu.planner.column;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.HostBatch;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Batches of which each is closed when the next is asked for. Their input is closed after the last or with the task,
 * which under a coalesce reads many partitions.
 */
public final class OneAtATime implements Iterator<HostBatch> {
    private @Nullable StageInput input;
    private Supplier<@Nullable HostBatch> batches;
    private @Nullable HostBatch batch;
    private boolean given = true;

    /** {@code batches} reads the input, and gives null at the end. */
    public OneAtATime(StageInput input, Supplier<@Nullable HostBatch> batches) {
        this.input = input;
        this.batches = batches;
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) context -> close());
    }

    @Override
    public boolean hasNext() {
        if (given) {
            TaskContext.get().killTaskIfInterrupted();
            closeBatch();
            batch = batches.get();
            given = false;
            if (batch == null) {
                close();
            }
        }
        return batch != null;
    }

    @Override
    public HostBatch next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        given = true;
        return requireNonNull(batch);
    }

    private void closeBatch() {
        if (batch != null) {
            batch.close();
            batch = null;
        }
    }

    private void close() {
        closeBatch();
        if (input != null) {
            input.close();
            input = null;
            batches = () -> null;
        }
    }
}
