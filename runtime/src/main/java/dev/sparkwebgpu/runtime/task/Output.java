package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.bridge.BatchLoop;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.runtime.column.HeldRows;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** A part of an {@link Operator}'s output. Only the plan node converts it for Spark. */
public sealed interface Output extends BatchLoop.Closeable {
    /** A batch that the device computed. */
    record Columns(HostBatch batch) implements Output {
        @Override
        public void close() {
            batch.close();
        }
    }

    /** A batch that the device computed, and still has. */
    record Held(HeldRows rows) implements Output {
        @Override
        public Output onHost() {
            try {
                return new Columns(rows.batch().onHost());
            } catch (DeviceFailure lost) {
                return new Rows(rows.replay().apply(lost));
            }
        }

        @Override
        public boolean needsItsInput() {
            return true;
        }

        @Override
        public void close() {
            rows.batch().close();
        }
    }

    /** Rows that Spark's operators compute as they are read, so that an error comes at its row. */
    record Rows(Iterator<InternalRow> rows) implements Output {}

    /** Rows that are ready for a shuffle. */
    record Blocks(Iterator<ShuffleBlock> blocks) implements Output {}

    /** What a task has written, for the driver to commit. */
    record Written(WriterCommitMessage result) implements Output {}

    /** A view of the same rows that is not {@link Held}. */
    default Output onHost() {
        return this;
    }

    /** Only the owner of an output closes it. */
    @Override
    default void close() {}
}
