package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HeldBatch;
import dev.sparkwebgpu.bridge.Share;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.runtime.column.HeldRows;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;

/** Turns a program's batches into {@link Output}: held on the device if another program reads them next, and otherwise downloaded. */
public final class OutputReader {
    // Smaller batches are gathered on the host, so that the device gets few of them.
    private static final long FEWEST_HELD_BYTES = 2 << 20;

    private final StageTask task;
    private final DeviceRunner runner;
    private final List<ColumnType> types;
    private final List<ColumnType> heldTypes;
    private final boolean mayHold;

    private OutputReader(
            StageTask task, DeviceRunner runner, List<ColumnType> types, List<ColumnType> heldTypes, boolean mayHold) {
        this.task = task;
        this.runner = runner;
        this.types = types;
        this.heldTypes = heldTypes;
        this.mayHold = mayHold;
    }

    /** For batches of these types, which begin with the stage's output. */
    public static OutputReader ofStage(StageTask task, DeviceRunner runner, List<ColumnType> types) {
        List<ColumnType> carriers = SparkTypes.inputCarriers(task.work().outputTypes());
        return new OutputReader(
                task,
                runner,
                types.subList(0, carriers.size()),
                carriers,
                task.work().reader() != StageWork.Reader.HOST);
    }

    /** For batches that the operator itself sends to another program. */
    public static OutputReader ofOperator(StageTask task, DeviceRunner runner, List<ColumnType> types) {
        return new OutputReader(task, runner, types, types, true);
    }

    /** Whether a batch is worth a trip to the device by itself. */
    public static boolean isLarge(StageTask task, DeviceBatch batch) {
        return batch.buffer().size() >= FEWEST_HELD_BYTES
                || batch.rows() > task.work().settings().batchRows() / 2;
    }

    /** Returns an output that the caller closes. {@code sparksRows} computes the same rows, and must stay able to until then. */
    public Output read(
            DeviceProgram.Execution execution,
            DeviceBatch batch,
            Share share,
            Supplier<Iterator<InternalRow>> sparksRows) {
        Optional<HeldBatch> held = mayHold && (share == Share.WHOLE || isLarge(task, batch))
                ? runner.hold(execution, batch, types, heldTypes)
                : Optional.empty();
        if (held.isEmpty()) {
            return download(execution, batch);
        }
        return new Output.Held(new HeldRows(held.get(), share != Share.PART, lost -> {
            task.giveUp(lost);
            return sparksRows.get();
        }));
    }

    public Output download(DeviceProgram.Execution execution, DeviceBatch batch) {
        return new Output.Columns(runner.download(execution, batch, types));
    }
}
