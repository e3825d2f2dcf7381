package dev.sparkwebgpu.runtime.sort;

import dev.sparkwebgpu.bridge.BatchLoop;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.Share;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.sort.SortProgram;
import dev.sparkwebgpu.kernels.op.window.GroupLimit;
import dev.sparkwebgpu.kernels.op.window.GroupLimitProgram;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.BatchOperator;
import dev.sparkwebgpu.runtime.task.Operator;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.OutputReader;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.SteppedOperator;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.jspecify.annotations.Nullable;

/**
 * Runs a stage that ends in a sort. The device turns each batch into sorted runs, and then merges those. Nothing is given until
 * all input is read, so at the first rows that the device cannot answer for, Spark sorts all that is left.
 */
public final class SortOperator extends SteppedOperator {
    /**
     * A stage that ends in a sort.
     *
     * @param beneath Spark's operators up to the sort
     * @param sorter Spark's sort
     */
    public record Factory(
            SortPlan plan, @Nullable GroupLimit groups, InterpretedOrdering ordering, Replayer beneath, Replayer sorter)
            implements Operator.Factory {
        @Override
        public Operator open(StageTask task) {
            DeviceProgram program =
                    groups == null ? new SortProgram(plan) : new GroupLimitProgram(plan, groups, OptionalInt.empty());
            Optional<GpuDevice> device = task.open(List.of(program));
            return device.isPresent()
                    ? new SortOperator(this, task, device.get(), program)
                    : Operator.ofRows(task.through(sorter, task.replayRest(beneath)));
        }
    }

    private final Factory stage;
    private final SortedRuns runs;
    // Gives sorted batches, and after the first replay Spark's unsorted rows instead.
    private final Operator input;
    private final DeviceRunner runner;
    private final OutputReader outputs;
    private boolean hasOneRun;
    private long rowsLeft;
    private boolean merging;

    private SortOperator(Factory stage, StageTask task, GpuDevice device, DeviceProgram program) {
        super(task);
        this.stage = stage;
        rowsLeft = stage.plan().limit() == SortPlan.NO_LIMIT
                ? Long.MAX_VALUE
                : stage.plan().limit();
        runs = new SortedRuns(
                new SortedRuns.Format(stage.plan().types(), task.work().outputTypes(), stage.ordering(), rowsLeft),
                task.runner(new SortProgram(stage.plan().overItsOutput())),
                new BatchStore.Room(task.spills(), HostMemory.heapBytes()),
                Math.min(HostMemory.batchBytes(), DeviceProgram.largestBuffer(device) / 8));
        runner = task.inputRunner(program);
        outputs = OutputReader.ofStage(task, runner, program.outputTypes());
        input = BatchOperator.untilFirstReplay(task, runner, stage.beneath(), task.batchSize(2), this::readRun);
    }

    /** A partition's only run is the stage's output as it is. */
    private Output readRun(DeviceProgram.Execution execution, DeviceBatch run, BatchLoop.Slice slice) {
        if (slice.share() == Share.WHOLE) {
            Output whole = outputs.read(
                    execution,
                    run,
                    Share.WHOLE,
                    () -> sortedBySpark(BatchOperator.replay(task, stage.beneath(), slice)));
            hasOneRun = true;
            return whole;
        }
        return new Output.Columns(runner.downloadIfAdmitted(execution, run, SortedRuns::admit));
    }

    @Override
    protected boolean isDone() {
        return rowsLeft == 0;
    }

    @Override
    protected void step() {
        if (merging) {
            takeMerged();
        } else {
            read(input.next());
        }
    }

    private void read(@Nullable Output output) {
        TaskContext.get().killTaskIfInterrupted();
        if (output == null) {
            merging = true;
        } else if (hasOneRun) {
            pass(output);
        } else if (output instanceof Output.Columns run) {
            runs.add(run.batch());
        } else {
            Iterator<Output> rest = Scala.concat(
                    List.of(List.of(output).iterator(), input.outputs()).iterator());
            leaveToSpark(Scala.concat(Scala.mapped(rest, replayed -> ((Output.Rows) replayed).rows())));
        }
    }

    private void takeMerged() {
        HostBatch merged;
        try {
            merged = runs.takeMerged();
        } catch (DeviceFailure failure) {
            task.giveUp(failure);
            leaveToSpark(Collections.emptyIterator());
            return;
        }
        closeOnceRead(merged);
        if (merged == null) {
            rowsLeft = 0;
        } else {
            int rows = (int) Math.min(merged.rows(), rowsLeft);
            rowsLeft -= rows;
            show(merged.firstRows(rows));
        }
    }

    private void leaveToSpark(Iterator<InternalRow> later) {
        giveRows(sortedBySpark(Scala.concat(List.of(runs.unmerged(), later).iterator())));
        rowsLeft = 0;
    }

    private Iterator<InternalRow> sortedBySpark(Iterator<InternalRow> rows) {
        return StageTask.taking(rowsLeft, task.through(stage.sorter(), rows));
    }

    @Override
    public void close() {
        input.close();
        super.close();
        runs.close();
    }
}
