package dev.sparkwebgpu.runtime.aggregate;

import dev.sparkwebgpu.bridge.BatchLoop;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.Share;
import dev.sparkwebgpu.bridge.aggregate.GroupTable;
import dev.sparkwebgpu.bridge.aggregate.SumOverflowGuard;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.aggregate.FinishingProgram;
import dev.sparkwebgpu.kernels.op.aggregate.SumBound;
import dev.sparkwebgpu.runtime.task.BatchOperator;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.OutputReader;
import dev.sparkwebgpu.runtime.task.StageTask;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Takes each slice's states from the device. States that no merge would meet become the stage's output at once. Many other states
 * stay on the device for the table, and a few come to the host.
 */
final class StatesReader implements BatchLoop.Reader<Output> {
    // A slice with this many groups, and this share of groups among its rows, says that few keys will be met again.
    private static final int MANY_GROUPS = 1 << 18;
    private static final double SELDOM_REPEATING_SHARE = 0.8;

    private final AggregateOperator.Factory stage;
    private final StageTask task;
    private final FinishingProgram program;
    private final DeviceRunner runner;
    private final GroupTable table;
    private final EarlyRows early;
    private final SumOverflowGuard guard;
    private final OutputReader ofStage;
    private final OutputReader ofStates;
    private boolean keysSeldomRepeat;
    private boolean gaveStates;
    // The stage's output comes before any states, so a count tells them apart.
    private int finishedComing;

    /** {@code runner} runs {@code program}, whose sums have these bounds. */
    StatesReader(
            AggregateOperator.Factory stage,
            StageTask task,
            FinishingProgram program,
            List<SumBound> bounds,
            DeviceRunner runner,
            GroupTable table,
            EarlyRows early) {
        this.stage = stage;
        this.task = task;
        this.program = program;
        this.runner = runner;
        this.table = table;
        this.early = early;
        guard = new SumOverflowGuard(bounds);
        ofStates = OutputReader.ofOperator(task, runner, program.outputTypes());
        ofStage = OutputReader.ofStage(task, runner, program.finishedTypes());
    }

    @Override
    public Output read(DeviceProgram.Execution execution, DeviceBatch states, BatchLoop.Slice slice) {
        keysSeldomRepeat = states.rows() >= Math.max(MANY_GROUPS, slice.rows() * SELDOM_REPEATING_SHARE);
        boolean flushes = table.flushesAtOnce(states.buffer().size(), states.rows(), keysSeldomRepeat);
        boolean finishes = !gaveStates && (flushes || slice.share() == Share.WHOLE);
        // The host reads the states to find the early rows, and to serialize lists.
        boolean hostReads = stage.mostHashedKeys() > 0 || !stage.serialized().isEmpty();
        if (hostReads || !(finishes || (!flushes && OutputReader.isLarge(task, states)))) {
            return download(execution, states, slice.rows());
        }
        guard.use(execution, states, program.outputTypes(), slice.rows());
        Supplier<Iterator<InternalRow>> rows = () -> BatchOperator.replay(task, stage.beneath(), slice);
        Optional<Output> finished = (finishes ? program.finish(execution, states) : Optional.<DeviceBatch>empty())
                .map(output -> ofStage.read(
                        execution, output, slice.share(), () -> task.through(stage.aggregate(), rows.get())));
        if (finished.isPresent()) {
            finishedComing++;
            return finished.get();
        }
        Output output = ofStates.read(execution, states, Share.PART, rows);
        gaveStates = true;
        return output;
    }

    private Output download(DeviceProgram.Execution execution, DeviceBatch states, long rows) {
        HostBatch batch = runner.downloadIfAdmitted(
                execution, states, read -> early.check(read, rows, () -> guard.use(read, rows)));
        gaveStates = true;
        return new Output.Columns(batch);
    }

    /** Whether the next output is the stage's own, and not states. Ask once for each output. */
    boolean takeFinished() {
        boolean isFinished = finishedComing > 0;
        finishedComing -= isFinished ? 1 : 0;
        return isFinished;
    }

    /** Of the latest slice that the device has grouped. */
    boolean keysSeldomRepeat() {
        return keysSeldomRepeat;
    }
}
