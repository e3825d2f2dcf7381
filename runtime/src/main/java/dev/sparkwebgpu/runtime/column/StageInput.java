package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.BatchSource;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * The input of one partition of a stage, as batches for the device or as rows for Spark. A batch ends before a {@link
 * WideRow}, and asking for the next one then throws {@link DeviceFailure}.
 */
public interface StageInput extends BatchSource, AutoCloseable {
    /** Takes the next batch if it is still on the device, and passes a test. */
    default @Nullable HeldRows takeHeld(Predicate<HeldRows> wanted) {
        return null;
    }

    /** Undoes the latest {@link #takeHeld}, if nothing has been read since. */
    default void putBackHeld() {}

    /** Returns the next batch as Arrow vectors. Only an input that does not decode on the device supports this. */
    default @Nullable HostBatch nextOnHost(BatchSize size) {
        return (HostBatch) next(size);
    }

    /** The same, in a batch that may be larger than one that streams. */
    default @Nullable HostBatch nextLargeOnHost(BatchSize size) {
        return nextOnHost(size);
    }

    /** Takes the next row if that is a wide one. It is valid until anything more is read. */
    default @Nullable UnsafeRow takeWideRow() {
        return null;
    }

    /** The rows of a batch that this gave, as {@code UnsafeRow}s. Batches must be asked for in their order. */
    Iterator<InternalRow> rowsOf(Batch batch);

    /** The rows that no batch has held. Each is valid until the next is asked for. */
    Iterator<InternalRow> rest();

    /** Whether each batch shares its device buffer with the tables of joins. */
    default boolean hasTables() {
        return false;
    }

    /** The build side of the stage's shuffled join, for a replay of one batch. */
    default Iterator<InternalRow> tableRowsOf(Batch batch) {
        return Collections.emptyIterator();
    }

    /** The build side of the stage's shuffled join, for a replay of {@link #rest}. */
    default Iterator<InternalRow> restOfTable() {
        return Collections.emptyIterator();
    }

    /** Whether all that follows a replayed batch should be replayed too. */
    default boolean replayIsFinal() {
        return false;
    }

    @Override
    void close();
}
