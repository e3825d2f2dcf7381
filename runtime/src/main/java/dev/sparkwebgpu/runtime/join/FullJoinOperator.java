package dev.sparkwebgpu.runtime.join;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import dev.sparkwebgpu.runtime.column.PackedInput;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.column.UnsafeRows;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import dev.sparkwebgpu.runtime.task.Operator;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.StageTask;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Runs a full outer join as a left outer join, and then an anti join of the right side with the left. Both inputs are
 * kept, so that each can be read twice. No row of a table is ever marked, so any batch can be replayed by itself.
 */
public final class FullJoinOperator implements Operator {
    /**
     * The two passes of one join.
     *
     * @param whole Spark's join, for inputs that cannot be kept as batches
     */
    public record Factory(CompiledStage matched, CompiledStage unmatched, Replayer whole) implements Operator.Factory {
        @Override
        public Operator open(StageTask task) {
            BatchStore.Room room = new BatchStore.Room(task.spills(), HostMemory.heapBytes());
            Side left = new Side(matched.input().types(), task.openChild(0), new BatchStore(room));
            Side right = new Side(unmatched.input().types(), task.openChild(1), new BatchStore(room));
            task.atEnd(left.kept()::close);
            task.atEnd(right.kept()::close);
            try {
                left.keep(task);
                right.keep(task);
            } catch (DeviceFailure refusal) {
                task.giveUp(refusal);
                return Operator.ofRows(whole.run(true, task.partition(), left.rows(), right.rows()));
            }
            return new FullJoinOperator(pass(task, matched, left, right), pass(task, unmatched, right, left));
        }

        private static Operator pass(StageTask task, CompiledStage stage, Side streamed, Side table) {
            return StageTask.run(
                    task.work().with(stage), task.partition(), List.of(streamed.asChild(), table.asChild()));
        }
    }

    private record Side(List<DataType> types, StageInput input, BatchStore kept) {
        void keep(StageTask task) {
            // The batches are small, since they are only ever gathered into larger ones.
            BatchSize size = new BatchSize(Math.min(task.work().settings().batchRows(), 1 << 10), 32 << 10);
            for (HostBatch next = input.nextOnHost(size); next != null; next = input.nextOnHost(size)) {
                try (HostBatch batch = next) {
                    Cancellation.check();
                    kept.add(PackedBatch.of(batch));
                }
            }
        }

        StageTask.Child asChild() {
            return pass -> new PackedInput(types, kept.iterator());
        }

        /** The rows that were kept, and then those that were not read. */
        Iterator<InternalRow> rows() {
            return Scala.concat(List.of(PackedInput.rowsOf(types, kept.iterator()), UnsafeRows.of(input.rest(), types))
                    .iterator());
        }
    }

    private final Operator matched;
    private final Operator unmatched;

    private FullJoinOperator(Operator matched, Operator unmatched) {
        this.matched = matched;
        this.unmatched = unmatched;
    }

    @Override
    public @Nullable Output next() {
        Output output = matched.next();
        return output == null ? unmatched.next() : output;
    }
}
