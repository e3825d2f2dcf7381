package dev.sparkwebgpu.functions.table;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TaskEnd;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** One partition of a table function's input, read in batches. The memory is freed when the task ends. */
public final class TableInput {
    private final Gatherer gatherer;
    private final List<Integer> ordinals;
    private final int partition;
    private @Nullable HostBatch batch;

    /**
     * The columns that the call reads, in the order of the call's inputs. The vectors are valid until the next batch is
     * read.
     */
    public record Batch(List<FieldVector> vectors, int rows) {}

    TableInput(Gatherer gatherer, List<Integer> ordinals, int partition) {
        this.gatherer = gatherer;
        this.ordinals = ordinals;
        this.partition = partition;
        TaskEnd.register(() -> {
            closeBatch();
            gatherer.close();
        });
    }

    public int partition() {
        return partition;
    }

    /** Whether the partition has rows left. Needs no device. */
    public boolean hasRows() {
        return gatherer.rest().hasNext();
    }

    /**
     * Applies {@code work} to each batch, and joins the results. A batch is read only after the results of the previous
     * batch are used up.
     */
    public <T> scala.collection.Iterator<T> flatMap(BatchSize size, Function<Batch, Iterator<T>> work) {
        return scala.collection.Iterator.continually(() -> next(size))
                .takeWhile(Optional::isPresent)
                .flatMap(next -> Scala.asScala(work.apply(next.orElseThrow())));
    }

    private Optional<Batch> next(BatchSize size) {
        TaskContext.get().killTaskIfInterrupted();
        closeBatch();
        batch = gatherer.nextOnHost(size);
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
