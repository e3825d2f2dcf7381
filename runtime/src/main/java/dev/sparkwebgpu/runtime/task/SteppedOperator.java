package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.bridge.HostBatch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** An operator that works in steps. A step is taken only once all output of earlier steps has been read. */
public abstract class SteppedOperator implements Operator {
    protected final StageTask task;
    private final Deque<HostBatch> ready = new ArrayDeque<>();
    private @Nullable Output pending;
    private @Nullable HostBatch beingRead;

    protected SteppedOperator(StageTask task) {
        this.task = task;
    }

    protected abstract boolean isDone();

    protected abstract void step();

    @Override
    public final @Nullable Output next() {
        while (pending == null) {
            closeOnceRead(ready.pollFirst());
            if (beingRead != null) {
                show(beingRead);
            } else if (isDone()) {
                return null;
            } else {
                step();
            }
        }
        Output output = pending;
        pending = null;
        return output;
    }

    /** Adds batches to the output, and closes each once it has been read. */
    protected final void give(List<HostBatch> batches) {
        ready.addAll(batches);
    }

    /** Makes rows the output of this step. A step may call either this or {@link #show}, once. */
    protected final void giveRows(Iterator<InternalRow> rows) {
        pending = new Output.Rows(rows);
    }

    /** Makes the stage's columns of a batch the output of this step. The batch is not closed. */
    protected final void show(HostBatch batch) {
        pending =
                new Output.Columns(batch.firstColumns(task.work().outputTypes().size()));
    }

    /** Takes ownership of the batch that this step's output reads, and closes the batch before it. */
    protected final void closeOnceRead(@Nullable HostBatch batch) {
        if (beingRead != null) {
            beingRead.close();
        }
        beingRead = batch;
    }

    @Override
    public void close() {
        pending = null;
        closeOnceRead(null);
        ready.forEach(HostBatch::close);
        ready.clear();
    }
}
