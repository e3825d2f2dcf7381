package dev.sparkwebgpu.runtime.column;

import com.google.common.collect.AbstractIterator;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.runtime.spark.TaskEnd;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * Maps each batch and each {@link WideRow} of an input. A batch is closed when the next element is asked for.
 * The input is closed after the last, or with the task, which under a coalesce reads many partitions.
 */
public final class ClosingBatchIterator<T> extends AbstractIterator<T> {
    private final Function<HostBatch, T> ofBatch;
    private final Function<UnsafeRow, T> ofWideRow;
    private @Nullable StageInput input;
    private Supplier<@Nullable HostBatch> batches;
    private @Nullable HostBatch batch;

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
        TaskEnd.register(() -> close());
    }

    /** For an input that has no wide rows, or that puts them into batches. */
    public static ClosingBatchIterator<HostBatch> batches(StageInput input, Supplier<@Nullable HostBatch> batches) {
        return new ClosingBatchIterator<>(input, batches, batch -> batch, row -> {
            throw WideRow.refusal();
        });
    }

    @Override
    protected T computeNext() {
        TaskContext.get().killTaskIfInterrupted();
        closeBatch();
        UnsafeRow wideRow = input == null ? null : input.takeWideRow();
        if (wideRow != null) {
            return ofWideRow.apply(wideRow);
        }
        batch = batches.get();
        if (batch != null) {
            return ofBatch.apply(batch);
        }
        close();
        return endOfData();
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
