package dev.sparkwebgpu.runtime.window;

import dev.sparkwebgpu.bridge.BatchPartitioner;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.window.WindowPass;
import dev.sparkwebgpu.kernels.op.window.WindowProgram;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.SteppedOperator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * One task of a window, whose input is sorted. The partitions that lie within a batch go to the device as they are. The
 * last of each batch is held until its end is seen. The host looks at a few rows of a batch, to find those ends. What
 * the device cannot answer is replayed from the start of its partitions.
 */
final class WindowOperator extends SteppedOperator {
    private final WindowWork work;
    private final ChunkRunner runner;
    private final BatchSize size;
    private final BatchSize largestChunk;
    private final HeldPartition held;
    // What is to be done with the batch in hand. A step may put more before the others.
    private final Deque<Runnable> steps = new ArrayDeque<>();
    private @Nullable HostBatch inHand;
    private @Nullable InternalRow rowOfHeld;
    private int batchesRead;

    WindowOperator(WindowWork work, StageTask task, GpuDevice device, WindowProgram program) {
        super(task);
        this.work = work;
        runner = new ChunkRunner(
                work.plan(),
                pass -> task.runner(
                        device, pass == WindowPass.OUTPUT ? program : new WindowProgram(work.plan(), pass)));
        BatchSize usual = task.batchSize(device, 1);
        size = new BatchSize(
                Math.min(usual.rows(), program.mostRows(device)), Math.min(usual.bytes(), program.mostBytes(device)));
        largestChunk =
                new BatchSize(2 * program.mostRows(device), 2 * Math.min(2 * usual.bytes(), program.mostBytes(device)));
        held = new HeldPartition(
                task.work().inputTypes(), new BatchStore.Room(task.spills(), HostMemory.heapBytes()), size);
        task.atEnd(() -> {
            closeOutput();
            closeBatch();
            held.close();
            runner.close();
        });
        steps.add(this::readBatch);
    }

    @Override
    protected boolean isDone() {
        return steps.isEmpty();
    }

    @Override
    protected void step() {
        steps.removeFirst().run();
    }

    private void readBatch() {
        TaskContext.get().killTaskIfInterrupted();
        closeBatch();
        HostBatch batch;
        try {
            batch = task.input().nextOnHost(size.forBatch(batchesRead++));
        } catch (DeviceFailure refusal) {
            Iterator<InternalRow> rest =
                    StageTask.unsafe(task.input().rest(), task.work().inputTypes());
            replay(refusal, Scala.concat(List.of(held.rows(), rest).iterator()), 0);
            return;
        }
        inHand = batch;
        if (batch == null) {
            steps.add(this::finishHeld);
            return;
        }
        BatchRows rows = new BatchRows(batch, task.work().inputTypes());
        InternalRow earlier = rowOfHeld;
        InternalRow last = rows.at(batch.rows() - 1).copy();
        int first = earlier == null
                ? 0
                : BatchPartitioner.firstWhere(0, batch.rows(), row -> !together(rows.at(row), earlier));
        int end = BatchPartitioner.firstWhere(first, batch.rows(), row -> together(rows.at(row), last));
        rowOfHeld = last;
        held.add(batch, 0, first);
        if (first < batch.rows()) {
            steps.add(this::finishHeld);
            steps.add(() -> computeWhole(batch, first, end));
            steps.add(() -> held.add(batch, end, batch.rows()));
        }
        steps.add(this::readBatch);
    }

    private boolean together(InternalRow one, InternalRow other) {
        return work.partitions().compare(one, other) == 0;
    }

    private void computeWhole(HostBatch batch, int first, int end) {
        if (first == end) {
            return;
        }
        try {
            giveComputed(runner.output(batch, first, end));
        } catch (DeviceFailure failure) {
            replay(
                    failure,
                    StageTask.skipping(
                            first,
                            new BatchRows(batch.firstRows(end), task.work().inputTypes())),
                    0);
        }
    }

    private void finishHeld() {
        steps.addFirst(held::clear);
        goOn(new PartitionWalk(held, runner, largestChunk));
    }

    private void goOn(PartitionWalk walk) {
        if (!walk.hasNext()) {
            return;
        }
        try {
            giveComputed(walk.next());
            steps.addFirst(() -> goOn(walk));
        } catch (DeviceFailure failure) {
            replay(failure, held.rows(), walk.rowsDone());
        }
    }

    private void giveComputed(List<HostBatch> output) {
        give(output);
        task.work().metrics().gpuBatches().add(1);
    }

    /** {@code rowsDone} are of one partition. A group limit keeps its first rows, so it has kept them all or has no more. */
    private void replay(DeviceFailure cause, Iterator<InternalRow> partitions, long rowsDone) {
        task.giveUp(cause);
        giveRows(task.through(work.above(), StageTask.skipping(rowsDone, task.through(work.windows(), partitions))));
    }

    private void closeBatch() {
        if (inHand != null) {
            inHand.close();
            inHand = null;
        }
    }
}
