package dev.sparkwebgpu.runtime.aggregate;

import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.Share;
import dev.sparkwebgpu.bridge.aggregate.GroupTable;
import dev.sparkwebgpu.bridge.aggregate.StateMerger;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.aggregate.AggregatePlan;
import dev.sparkwebgpu.kernels.op.aggregate.AggregateProgram;
import dev.sparkwebgpu.kernels.op.aggregate.FinishingProgram;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.BatchOperator;
import dev.sparkwebgpu.runtime.task.Operator;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.SteppedOperator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Runs a stage that ends in an aggregate. The device turns each batch into states, which a {@link GroupTable} merges. At the first
 * rows that the device cannot answer for, Spark takes the rest of the partition and goes on from the states so far, so a sum
 * overflows exactly where Spark's own would.
 */
public final class AggregateOperator extends SteppedOperator {
    // States are usually few, so the host need not hold anything of the input's size.
    private static final int GROWTH_ON_DEVICE = 4;
    // The parts of a table that was split stay on the heap up to this many times its size.
    private static final int TABLES_ON_HEAP = 8;

    /**
     * A stage that ends in an aggregate.
     *
     * @param finish computes the output from states, or is null if those are the output
     * @param serialized the columns of that output whose lists the host turns into buffers: see {@link ListSerializer}
     * @param mayFlush whether a key may be given more than once
     * @param mostHashedKeys see {@link EarlyRows}
     * @param stateTypes the columns that hold the keys and buffers
     * @param stateToBuffer turns a row of those into a row of the merger's input, or is empty if it is one
     * @param beneath Spark's operators up to the aggregate
     * @param aggregate Spark's aggregate, for a partition that the device has not begun
     * @param merger Spark's aggregate over keys and buffers, to go on from where the device stopped
     * @param sortingMerger the same, but keeping each group's rows in order whatever their number of keys
     * @param rowToBuffer turns a row of the aggregate's input into a row of the merger's
     */
    public record Factory(
            AggregatePlan plan,
            @Nullable SelectPlan finish,
            Map<Integer, Expression> serialized,
            boolean mayFlush,
            int mostHashedKeys,
            List<DataType> stateTypes,
            List<Expression> stateToBuffer,
            Replayer beneath,
            Replayer aggregate,
            Replayer merger,
            Replayer sortingMerger,
            List<Expression> rowToBuffer)
            implements Operator.Factory {
        @Override
        public Operator open(StageTask task) {
            AggregateProgram program = AggregateProgram.overRows(plan);
            Optional<DeviceProgram> finisher = Optional.ofNullable(finish).map(SelectProgram::of);
            Optional<GpuDevice> device = task.open(
                    Stream.concat(Stream.of(program), finisher.stream()).toList());
            return device.isPresent()
                    ? new AggregateOperator(this, task, device.get(), program, finisher)
                    : Operator.ofRows(task.through(aggregate, task.replayRest(beneath)));
        }
    }

    private final Factory stage;
    private final StateMerger merger;
    private final GroupTable table;
    private final Optional<DeviceRunner> finisher;
    private final ListSerializer serializer;
    private final EarlyRows early;
    private final LastMerge lastMerge;
    private final StatesReader reader;
    // Gives what the reader makes of each slice, and after the first replay Spark's rows for the aggregate instead.
    private final Operator input;
    private @Nullable UnsafeProjection stateToBuffer;
    private @Nullable Output waiting;
    private boolean gaveOutput;
    private boolean hadStates;
    private boolean emptying;
    private boolean done;

    private AggregateOperator(
            Factory stage, StageTask task, GpuDevice device, AggregateProgram program, Optional<DeviceProgram> finish) {
        super(task);
        this.stage = stage;
        AggregateProgram overStates = AggregateProgram.overStates(stage.plan());
        merger = new StateMerger(overStates, stage.plan().keys().size(), task::runner, HostMemory.allocator());
        serializer = new ListSerializer(stage.serialized());
        lastMerge = new LastMerge(
                task,
                new FinishingProgram(overStates, stage.finish()),
                serializer,
                states -> task.through(stage.sortingMerger(), Scala.concat(Scala.mapped(states, this::buffersOf))));
        long tableBytes = Math.min(
                Math.min(HostMemory.mostBytes(), HostMemory.heapBytes() / 2),
                Math.min(DeviceProgram.largestBuffer(device) / 8, Long.highestOneBit(device.memoryBudget() / 64)));
        table = new GroupTable(
                merger,
                task.spills(),
                tableBytes,
                Math.min(HostMemory.heapBytes(), TABLES_ON_HEAP * tableBytes),
                stage.mayFlush());
        finisher = finish.map(task::runner);
        early = new EarlyRows(
                stage.mostHashedKeys(),
                stage.stateTypes().subList(0, stage.plan().keys().size()),
                program.outputTypes(),
                task.spills());
        FinishingProgram finishing = new FinishingProgram(program, stage.finish());
        DeviceRunner runner = task.inputRunner(finishing);
        reader = new StatesReader(stage, task, finishing, program.bounds(), runner, table, early);
        input = BatchOperator.untilFirstReplay(task, runner, stage.beneath(), task.batchSize(GROWTH_ON_DEVICE), reader);
    }

    @Override
    protected boolean isDone() {
        return done;
    }

    @Override
    protected void step() {
        TaskContext.get().killTaskIfInterrupted();
        if (!emptying && waiting == null) {
            waiting = early.next(input);
            hadStates |= early.heldAny();
            if (waiting != null && reader.takeFinished()) {
                pass(waiting);
                waiting = null;
                gaveOutput = true;
                return;
            }
        }
        try {
            if (emptying) {
                takeGroups();
            } else if (waiting instanceof Output.Columns states) {
                hadStates = true;
                emptying = !table.add(states.batch(), reader.keysSeldomRepeat());
                waiting = emptying ? states : null;
            } else if (waiting instanceof Output.Held states) {
                hadStates = true;
                emptying = !table.add(states.rows().batch(), reader.keysSeldomRepeat());
                waiting = emptying ? states : null;
            } else if (waiting == null && hadStates) {
                emptying = true;
            } else if (waiting == null && (gaveOutput || !stage.plan().keys().isEmpty())) {
                done = true;
            } else {
                // Either Spark's rows have begun, or an aggregate with no keys must give its one row for no input.
                leaveToSpark();
            }
        } catch (DeviceFailure failure) {
            task.giveUp(failure);
            leaveToSpark();
        }
    }

    private void takeGroups() {
        GroupTable.Groups groups = table.takeMerged(this::finishWithMerge);
        if (groups instanceof GroupTable.States states) {
            finish(states.batch());
        } else if (groups == null) {
            emptying = false;
            done = waiting == null;
        }
        gaveOutput |= groups != null;
    }

    private boolean finishWithMerge(List<PackedBatch> states, boolean areAll) {
        Share share = Share.of(!gaveOutput, areAll && waiting == null);
        Optional<Output> output = lastMerge.run(states, share);
        output.ifPresent(this::give);
        return output.isPresent();
    }

    private void finish(HostBatch states) {
        if (finisher.isEmpty()) {
            give(List.of(states));
            return;
        }
        closeOnceRead(states);
        try {
            give(finished(states.firstColumns(stage.stateTypes().size())));
        } catch (DeviceFailure failure) {
            task.giveUp(failure);
            giveRows(task.through(stage.merger(), buffersOf(states)));
        }
    }

    private List<HostBatch> finished(HostBatch groups) {
        List<HostBatch> output = finisher.orElseThrow().runWhole(groups);
        try {
            output.replaceAll(serializer::serialize);
        } catch (RuntimeException failure) {
            output.forEach(HostBatch::close);
            throw failure;
        }
        return output;
    }

    private void leaveToSpark() {
        done = true;
        Iterator<Output> rest = Scala.mapped(
                Scala.concat(List.of(Stream.ofNullable(waiting).iterator(), input.outputs())
                        .iterator()),
                Output::onHost);
        if (!hadStates) {
            giveRows(task.through(
                    stage.aggregate(), Scala.concat(Scala.mapped(rest, output -> ((Output.Rows) output).rows()))));
            return;
        }

        Iterator<Iterator<InternalRow>> first = Scala.mapped(
                Stream.generate(early::poll).takeWhile(Objects::nonNull).iterator(), this::buffersOf);
        Iterator<Iterator<InternalRow>> held = Scala.mapped(table.unmerged(), states -> {
            closeOnceRead(states);
            return buffersOf(states);
        });
        UnsafeProjection toBuffer = UnsafeProjection.create(Scala.seq(Chains.rebuilt(stage.rowToBuffer())));
        Iterator<Iterator<InternalRow>> later = Scala.mapped(
                rest,
                output -> output instanceof Output.Columns states
                        ? buffersOf(states.batch())
                        : Scala.<InternalRow, InternalRow>mapped(((Output.Rows) output).rows(), toBuffer));
        // While the early rows go on, Spark's own operator finds their end, and puts them last.
        giveRows(task.through(
                early.haveEnded() ? stage.sortingMerger() : stage.merger(),
                Scala.concat(Scala.concat(
                        (early.haveEnded() ? List.of(held, later, first) : List.of(first, held, later)).iterator()))));
    }

    private Iterator<InternalRow> buffersOf(HostBatch states) {
        Iterator<InternalRow> rows = new BatchRows(states, stage.stateTypes());
        if (stage.stateToBuffer().isEmpty()) {
            return rows;
        }
        if (stateToBuffer == null) {
            stateToBuffer = UnsafeProjection.create(Scala.seq(stage.stateToBuffer()));
        }
        return Scala.<InternalRow, InternalRow>mapped(rows, stateToBuffer);
    }

    @Override
    public void close() {
        input.close();
        super.close();
        finisher.ifPresent(DeviceRunner::close);
        early.close();
        serializer.close();
        merger.close();
        lastMerge.close();
        table.close();
    }
}
