package dev.sparkwebgpu.runtime.aggregate;

import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.aggregate.GroupTable;
import dev.sparkwebgpu.bridge.aggregate.StateMerger;
import dev.sparkwebgpu.bridge.aggregate.SumOverflowGuard;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.aggregate.AggregateProgram;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.SteppedOperator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.jspecify.annotations.Nullable;

/**
 * One partition of an aggregate. The device turns each batch into states, which a {@link GroupTable} merges. At the first
 * rows that it cannot answer for, Spark takes the rest of the partition and goes on from the states so far, so a sum
 * overflows exactly where Spark's own would.
 */
final class AggregateOperator extends SteppedOperator {
    // States are usually few, so the host need not hold anything of the input's size.
    private static final int GROWTH_ON_DEVICE = 4;

    private final AggregateWork work;
    private final GroupTable table;
    private final Optional<DeviceRunner> finisher;
    // Batches of states, and from some point on Spark's rows for the aggregate instead.
    private final Iterator<Object> input;

    private @Nullable Object waiting;
    private boolean hadStates;
    private boolean emptying;
    private boolean done;

    AggregateOperator(
            AggregateWork work,
            StageTask task,
            GpuDevice device,
            AggregateProgram program,
            Optional<DeviceProgram> finish) {
        super(task);
        this.work = work;
        StateMerger merger = new StateMerger(device, work.plan(), HostMemory.allocator(), task.timings());
        long tableBytes = Math.min(
                Math.min(HostMemory.mostBytes(), HostMemory.heapBytes() / 2),
                Math.min(DeviceProgram.largestBuffer(device) / 8, Long.highestOneBit(device.memoryBudget() / 64)));
        table = new GroupTable(merger, task.spills(), tableBytes, work.mayFlush());
        finisher = finish.map(select -> task.runner(device, select));
        task.atEnd(() -> {
            closeOutput();
            finisher.ifPresent(DeviceRunner::close);
            merger.close();
            table.close();
        });
        input = task.batchesThenRows(
                device,
                program,
                work.beneath(),
                task.batchSize(device, GROWTH_ON_DEVICE),
                new SumOverflowGuard(program.bounds())::use);
    }

    @Override
    protected boolean isDone() {
        return done;
    }

    @Override
    protected void step() {
        TaskContext.get().killTaskIfInterrupted();
        if (!emptying && waiting == null) {
            waiting = input.hasNext() ? input.next() : null;
        }
        try {
            if (emptying) {
                takeGroups();
            } else if (waiting instanceof HostBatch states) {
                hadStates = true;
                emptying = !table.add(states);
                waiting = emptying ? states : null;
            } else if (waiting == null && hadStates) {
                emptying = true;
            } else if (waiting == null && !work.plan().keys().isEmpty()) {
                done = true;
            } else {
                // With no keys, no rows give one row too.
                leaveToSpark();
            }
        } catch (DeviceFailure failure) {
            task.giveUp(failure);
            leaveToSpark();
        }
    }

    private void takeGroups() {
        HostBatch groups = table.takeMerged();
        if (groups == null) {
            emptying = false;
            done = waiting == null;
        } else if (finisher.isEmpty()) {
            give(List.of(groups));
        } else {
            closeOnceRead(groups);
            try {
                give(finisher.get()
                        .runWhole(groups.firstColumns(work.bufferTypes().size())));
            } catch (DeviceFailure failure) {
                task.giveUp(failure);
                giveRows(task.through(work.merger(), buffersOf(groups)));
            }
        }
    }

    private void leaveToSpark() {
        done = true;
        Iterator<Object> rest = Scala.concat(
                List.of(Stream.ofNullable(waiting).iterator(), input).iterator());
        if (!hadStates) {
            giveRows(task.through(work.aggregate(), Scala.mapped(rest, InternalRow.class::cast)));
            return;
        }
        Iterator<Iterator<InternalRow>> held = Scala.mapped(table.unmerged(), states -> {
            closeOnceRead(states);
            return buffersOf(states);
        });
        UnsafeProjection toBuffer = UnsafeProjection.create(Scala.seq(work.rowToBuffer()));
        Iterator<Iterator<InternalRow>> later = Scala.mapped(
                rest,
                unit -> unit instanceof HostBatch states
                        ? buffersOf(states)
                        : List.<InternalRow>of(toBuffer.apply((InternalRow) unit))
                                .iterator());
        giveRows(task.through(
                work.merger(), Scala.concat(Scala.concat(List.of(held, later).iterator()))));
    }

    private Iterator<InternalRow> buffersOf(HostBatch states) {
        return new BatchRows(states, work.bufferTypes());
    }
}
