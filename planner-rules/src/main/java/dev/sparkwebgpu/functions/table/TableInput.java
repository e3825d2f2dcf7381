package dev.sparkwebgpu.functions.table;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.runtime.column.Gatherer;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** The batches of one partition of a table function's input. What it holds is freed when the task ends. */
public final class TableInput {
    private final Gatherer gatherer;
    private final List<Integer> ordinals;
    private final int partition;
    private @Nullable HostBatch batch;

    /** The columns that the call reads, in its order. They are valid until the next batch is asked for. */
    public record Batch(List<FieldVector> vectors, int rows) {}

    TableInput(Gatherer gatherer, List<Integer> ordinals, int partition) {
        this.gatherer = gatherer;
        this.ordinals = ordinals;
        this.partition = partition;
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) context -> {
            closeBatch();
            gatherer.close();
        });
    }

    public int partition() {
        return partition;
    }

    /** Whether the partition has rows left. Asking needs no device. */
    public boolean hasRows() {
        return gatherer.rest().hasNext();
    }

    /** Returns the results of one batch after another. A batch is read only when those of the last are used up. */
    public <T> scala.collection.Iterator<T> flatMap(BatchSize size, Function<Batch, Iterator<T>> work) {
        return scala.collection.Iterator.continually(() -> next(size))
                .takeWhile(Optional::isPresent)
                .flatMap(next -> CollectionConverters.asScala(work.apply(next.orElseThrow())));
    }

    private Optional<Batch> next(BatchSize size) {
        TaskContext.get().killTaskIfInterrupted();
        closeBatch();
        batch = gatherer.next(size);
        return Optional.ofNullable(batch).map(all -> new Batch(select(all.vectors()), all.rows()));
    }

    private List<FieldVector> select(List<FieldVector> columns) {
        return ordinals.stream().map(columns::get).toList();
    }

    private void closeBatch() {
        if (batch != null) {
            batch.close();
            batch = null;
        }
    }
}
