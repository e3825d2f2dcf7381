package dev.sparkwebgpu.runtime.sort;

import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.sort.SortProgram;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.SteppedOperator;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * One partition of a sort. The device turns each batch into sorted runs, and then merges those. Nothing is given until
 * all input is read, so at the first rows that the device cannot answer for, Spark sorts all that is left.
 */
final class SortOperator extends SteppedOperator {
    private final SortWork work;
    private final SortedRuns runs;
    // Sorted batches, and from some point on Spark's unsorted rows instead.
    private final Iterator<Object> input;
    private long rowsLeft;
    private boolean merging;

    SortOperator(SortWork work, StageTask task, GpuDevice device, DeviceProgram program) {
        super(task);
        this.work = work;
        rowsLeft = work.plan().limit() == SortPlan.NO_LIMIT
                ? Long.MAX_VALUE
                : work.plan().limit();
        runs = new SortedRuns(
                new SortedRuns.Format(work.plan().types(), task.work().outputTypes(), work.ordering(), rowsLeft),
                task.runner(device, new SortProgram(work.plan().overItsOutput())),
                new BatchStore.Room(task.spills(), HostMemory.heapBytes()),
                Math.min(HostMemory.batchBytes(), DeviceProgram.largestBuffer(device) / 8));
        task.atEnd(() -> {
            closeOutput();
            runs.close();
        });
        input = task.batchesThenRows(
                device, program, work.beneath(), task.batchSize(device, 2), (batch, rows) -> SortedRuns.admit(batch));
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
            read(input.hasNext() ? input.next() : null);
        }
    }

    private void read(@Nullable Object unit) {
        TaskContext.get().killTaskIfInterrupted();
        if (unit == null) {
            merging = true;
        } else if (unit instanceof HostBatch run) {
            runs.add(run);
        } else {
            leaveToSpark(Scala.mapped(
                    Scala.concat(List.of(List.of(unit).iterator(), input).iterator()), InternalRow.class::cast));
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
        Iterator<InternalRow> sorted = task.through(
                work.sorter(), Scala.concat(List.of(runs.unmerged(), later).iterator()));
        giveRows(
                rowsLeft > Integer.MAX_VALUE
                        ? sorted
                        : CollectionConverters.asJava(
                                CollectionConverters.asScala(sorted).take((int) rowsLeft)));
        rowsLeft = 0;
    }
}
