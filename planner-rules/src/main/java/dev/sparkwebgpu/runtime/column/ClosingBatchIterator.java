package dev.sparkwebgpu.runtime.column;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.HostBatch;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of each batch and each {@link WideRow} of an input. A batch is closed when the next element is asked for.
 * The input is closed after the last, or with the task, which under a coalesce reads many partitions.
 */
public final class ClosingBatchIterator<T> implements Iterator<T> {
    private final Function<HostBatch, T> ofBatch;
    private final Function<UnsafeRow, T> ofWideRow;
    private @Nullable StageInput input;
    private Supplier<@Nullable HostBatch> batches;
    private @Nullable HostBatch batch;
    private @Nullable UnsafeRow wideRow;
    private boolean given = true;

    /** {@code batches} reads the input, and gives null at the end. */
    public ClosingBatchIterator(
            StageInput input,
            Supplier<@Nullable HostBatch> batches,
            Function<HostBatch, T> ofBatch,
            Function<UnsafeRow, T> ofWideRow) {
        this.input = input;
        this.batches = batches;
        this.ofBatch = ofBatch;
        this.ofWideRow = ofWideRow;
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) context -> close());
    }

    /** For an input that has no wide rows, or that puts them into batches. */
    public static ClosingBatchIterator<HostBatch> batches(StageInput input, Supplier<@Nullable HostBatch> batches) {
        return new ClosingBatchIterator<>(input, batches, batch -> batch, row -> {
            throw WideRow.refusal();
        });
    }

    @Override
    public boolean hasNext() {
        if (given) {
            TaskContext.get().killTaskIfInterrupted();
            closeBatch();
            wideRow = input == null ? null : input.takeWideRow();
            batch = wideRow == null ? batches.get() : null;
            given = false;
            if (batch == null && wideRow == null) {
                close();
            }
        }
        return batch != null || wideRow != null;
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        given = true;
        return batch != null ? ofBatch.apply(batch) : ofWideRow.apply(requireNonNull(wideRow));
    }

    private void closeBatch() {
        wideRow = null;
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
