package dev.sparkwebgpu.runtime.task;

import com.google.common.collect.AbstractIterator;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Computes one partition of a stage, on the task's thread. */
public interface Operator extends AutoCloseable {
    /** What the driver sends to executors for a stage. */
    interface Factory extends Serializable {
        /** Must call {@link StageTask#open} before it reads the task's input. */
        Operator open(StageTask task);
    }

    /** Returns null at the end. The operator owns the output, which is valid until the next call. */
    @Nullable
    Output next();

    /** The task calls this also after a failure or an early stop. */
    @Override
    default void close() {}

    /** The remaining outputs. Asking whether there is another ends the one before it. */
    default Iterator<Output> outputs() {
        return new AbstractIterator<>() {
            @Override
            protected Output computeNext() {
                Output output = Operator.this.next();
                return output == null ? endOfData() : output;
            }
        };
    }

    /** An operator that gives these rows and nothing else. */
    static Operator ofRows(Iterator<InternalRow> rows) {
        Deque<Output> only = new ArrayDeque<>(List.of(new Output.Rows(rows)));
        return only::poll;
    }
}
