package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.bridge.HostBatch;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The output of a task that works in steps. A step is taken only once all that earlier ones gave has been read. */
public abstract class SteppedOperator implements Iterator<Object> {
    public final StageTask task;

    private final Deque<HostBatch> ready = new ArrayDeque<>();
    private Iterator<Object> current = Collections.emptyIterator();
    private @Nullable HostBatch beingRead;

    public SteppedOperator(StageTask task) {
        this.task = task;
    }

    protected abstract boolean isDone();

    protected abstract void step();

    @Override
    public final boolean hasNext() {
        while (!current.hasNext()) {
            current = Collections.emptyIterator();
            closeOnceRead(ready.pollFirst());
            if (beingRead != null) {
                show(beingRead);
            } else if (isDone()) {
                return false;
            } else {
                step();
            }
        }
        return true;
    }

    @Override
    public final Object next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return current.next();
    }

    /** It closes the batches. */
    protected final void give(List<HostBatch> batches) {
        ready.addAll(batches);
    }

    /** A step may call either this or {@link #show}, once. */
    protected final void giveRows(Iterator<InternalRow> rows) {
        current = task.present(rows);
    }

    /** Gives a batch's first columns, and does not close it. */
    protected final void show(HostBatch batch) {
        current = task.present(batch.firstColumns(task.work().outputTypes().size()));
    }

    /** Takes the batch that this step's output reads, and closes the one before it. */
    protected final void closeOnceRead(@Nullable HostBatch batch) {
        if (beingRead != null) {
            beingRead.close();
        }
        beingRead = batch;
    }

    protected final void closeOutput() {
        current = Collections.emptyIterator();
        closeOnceRead(null);
        ready.forEach(HostBatch::close);
        ready.clear();
    }
}
