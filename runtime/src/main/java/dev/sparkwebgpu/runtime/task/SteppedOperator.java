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
    private final Deque<Output> ready = new ArrayDeque<>();
    private @Nullable Output pending;
    private @Nullable Output beingRead;

    protected SteppedOperator(StageTask task) {
        this.task = task;
    }

    protected abstract boolean isDone();

    protected abstract void step();

    @Override
    public final @Nullable Output next() {
        while (pending == null) {
            replaceBeingRead(ready.pollFirst());
            if (beingRead instanceof Output.Columns columns) {
                show(columns.batch());
            } else if (beingRead != null) {
                pass(beingRead);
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
        batches.forEach(batch -> give(new Output.Columns(batch)));
    }

    protected final void give(Output output) {
        ready.add(output);
    }

    /** Makes another operator's output that of this step. That operator still owns it. */
    protected final void pass(Output output) {
        pending = output;
    }

    /** Makes rows the output of this step. A step may call this, {@link #pass} or {@link #show}, once. */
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
        replaceBeingRead(batch == null ? null : new Output.Columns(batch));
    }

    private void replaceBeingRead(@Nullable Output output) {
        if (beingRead != null) {
            beingRead.close();
        }
        beingRead = output;
    }

    @Override
    public void close() {
        pending = null;
        closeOnceRead(null);
        ready.forEach(Output::close);
        ready.clear();
    }
}
