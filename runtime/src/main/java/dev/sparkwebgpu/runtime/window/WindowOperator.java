package dev.sparkwebgpu.runtime.window;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchPartitioner;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.Share;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.window.WindowPass;
import dev.sparkwebgpu.kernels.op.window.WindowPlan;
import dev.sparkwebgpu.kernels.op.window.WindowProgram;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.HeldRows;
import dev.sparkwebgpu.runtime.column.UnsafeRows;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.Operator;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.OutputReader;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.SteppedOperator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.jspecify.annotations.Nullable;

/**
 * Runs a stage that begins with a window or a group limit, whose input is sorted. The window's partitions that lie within
 * a batch go to the device as they are. The last partition of each batch is held until its end has been read. Rows that
 * the device cannot answer for are replayed from the start of their partitions.
 */
public final class WindowOperator extends SteppedOperator {
    /**
     * A stage that begins with a window or a group limit.
     *
     * @param partitions orders the input by the keys of its partitions
     * @param windows Spark's group limit and window
     * @param above Spark's operators after those
     */
    public record Factory(
            WindowPlan plan, InterpretedOrdering partitions, RangeLimits ranges, Replayer windows, Replayer above)
            implements Operator.Factory {
        @Override
        public Operator open(StageTask task) {
            WindowProgram program = new WindowProgram(plan, WindowPass.OUTPUT);
            Optional<GpuDevice> device = task.open(List.of(program));
            return device.isPresent()
                    ? new WindowOperator(this, task, device.get(), program)
                    : Operator.ofRows(task.through(above, task.replayRest(windows)));
        }
    }

    private final Factory stage;
    private final ChunkRunner runner;
    private final BatchSize size;
    private final BatchSize largestChunk;
    private final HeldPartition held;
    // The steps that remain for the batch in hand. A step may add others at the front.
    private final Deque<Runnable> steps = new ArrayDeque<>();
    private @Nullable HostBatch inHand;
    private @Nullable InternalRow rowOfHeld;
    private int batchesRead;

    private WindowOperator(Factory stage, StageTask task, GpuDevice device, WindowProgram program) {
        super(task);
        this.stage = stage;
        runner = new ChunkRunner(
                stage.plan(),
                pass -> task.inputRunner(pass == WindowPass.OUTPUT ? program : new WindowProgram(stage.plan(), pass)));
        BatchSize usual = task.batchSize(1);
        size = new BatchSize(
                Math.min(usual.rows(), program.mostRows(device)), Math.min(usual.bytes(), program.mostBytes(device)));
        largestChunk =
                new BatchSize(2 * program.mostRows(device), 2 * Math.min(2 * usual.bytes(), program.mostBytes(device)));
        held = new HeldPartition(
                task.work().inputTypes(), new BatchStore.Room(task.spills(), HostMemory.heapBytes()), size);

        steps.add(() -> begin(program, device));
    }

    /** Input that comes in one batch, and is still on the device, needs no search for the ends of partitions. */
    private void begin(WindowProgram program, GpuDevice device) {
        HeldRows all = task.input()
                .takeHeld(rows -> rows.endsPartition()
                        && rows.batch().rows() <= task.work().settings().batchRows()
                        && program.fits(
                                device, rows.batch().bytes(), rows.batch().rows()));
        steps.add(this::readBatch);
        if (all != null) {
            computeAll(
                    all.batch().lent(),
                    OutputReader.ofStage(task, runner.runner(WindowPass.OUTPUT), program.outputTypes()));
        }
    }

    private void computeAll(Batch all, OutputReader reader) {
        List<Output> outputs = new ArrayList<>();
        try {
            runner.output(
                    all,
                    (execution, output, end, isLast) -> outputs.add(
                            isLast && outputs.isEmpty()
                                    ? reader.read(
                                            execution,
                                            output,
                                            Share.WHOLE,
                                            () -> bySpark(task.input().rowsOf(all), 0))
                                    : reader.download(execution, output)));
            outputs.forEach(this::give);
            outputs.clear();
            task.work().metrics().gpuBatches().add(1);
        } catch (DeviceFailure failure) {
            if (failure.didNotFit()) {
                task.input().putBackHeld();
            } else {
                replay(failure, task.input().rowsOf(all), 0);
            }
        } finally {
            outputs.forEach(Output::close);
        }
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
                    UnsafeRows.of(task.input().rest(), task.work().inputTypes());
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
        return stage.partitions().compare(one, other) == 0;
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
        goOn(new PartitionWalk(held, runner, largestChunk, stage.ranges()));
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

    /**
     * Skips {@code rowsDone} rows of output, which are all of the first partition. That also holds under a group limit: it
     * keeps a partition's first rows, so either it has kept all rows so far or it will keep no more.
     */
    private void replay(DeviceFailure cause, Iterator<InternalRow> partitions, long rowsDone) {
        task.giveUp(cause);
        giveRows(bySpark(partitions, rowsDone));
    }

    private Iterator<InternalRow> bySpark(Iterator<InternalRow> partitions, long rowsDone) {
        return task.through(stage.above(), StageTask.skipping(rowsDone, task.through(stage.windows(), partitions)));
    }

    private void closeBatch() {
        if (inHand != null) {
            inHand.close();
            inHand = null;
        }
    }

    @Override
    public void close() {
        super.close();
        closeBatch();
        held.close();
        runner.close();
    }
}
