package dev.sparkwebgpu.planner.exec;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.BatchLoop;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.InputBatch;
import dev.sparkwebgpu.bridge.Replay;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Grid;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.planner.Devices;
import dev.sparkwebgpu.planner.Scala;
import dev.sparkwebgpu.planner.column.BatchRows;
import dev.sparkwebgpu.planner.column.HostMemory;
import dev.sparkwebgpu.planner.column.ResultVector;
import dev.sparkwebgpu.planner.column.RowsAsBatches;
import dev.sparkwebgpu.planner.column.StageInput;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one partition of any stage does: it opens the input, has Spark replay rows, and presents output as batches or
 * rows. All that it holds is freed when the task ends.
 */
final class StageTask {
    private static final Logger LOG = LoggerFactory.getLogger(StageTask.class);

    private final StageWork work;
    private final int partition;
    private final BiFunction<Optional<GpuDevice>, Timings, StageInput> opener;
    private final Timings timings = new Timings();
    private @Nullable StageInput input;
    private @Nullable RowsAsBatches presentedRows;

    StageTask(StageWork work, int partition, BiFunction<Optional<GpuDevice>, Timings, StageInput> opener) {
        this.work = work;
        this.partition = partition;
        this.opener = opener;
        atEnd(() -> work.details().add(timings));
        atEnd(this::closePresentedRows);
    }

    StageWork work() {
        return work;
    }

    Timings timings() {
        return timings;
    }

    /** Runs something when the task ends, before all that was given earlier. */
    void atEnd(Runnable closer) {
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) context -> closer.run());
    }

    /** Opens the input, and returns a device that can run these programs if there is one. It must come first. */
    Optional<GpuDevice> open(List<DeviceProgram> programs) {
        Optional<GpuDevice> device = Optional.empty();
        try {
            for (DeviceProgram program : programs) {
                device = Optional.of(Devices.get(work.settings().deviceOptions(), program));
            }
        } catch (NoDeviceException cause) {
            Devices.fallBack(work.settings(), cause);
            device = Optional.empty();
        }
        input = opener.apply(device, timings);
        atEnd(input::close);
        return device;
    }

    /** @param growth how many times its size on the host a batch may have on the device */
    BatchSize batchSize(GpuDevice device, int growth) {
        long largest = DeviceProgram.largestBuffer(device) / 2;
        return new BatchSize(
                work.settings().batchRows(),
                Math.min(HostMemory.batchBytes(), largest),
                // Decoding takes an invocation for each value.
                Math.min(Math.min(HostMemory.batchBytes() * growth, largest), Grid.mostInvocations(device.limits())));
    }

    DeviceRunner runner(GpuDevice device, DeviceProgram program) {
        return new DeviceRunner(device, program, HostMemory.allocator(), timings);
    }

    Iterator<Object> loop(
            GpuDevice device, DeviceProgram program, Replay<Object> replay, BatchLoop.Listener<Object> listener) {
        DeviceRunner runner = runner(device, program);
        atEnd(() -> work.details().uploadedBytes().add(runner.uploadedBytes()));
        BatchLoop<Object> loop =
                new BatchLoop<>(runner, requireNonNull(input), replay, listener, HostMemory.allocator());
        atEnd(loop::close);
        return loop;
    }

    /** Counts and reports that Spark takes over from the device, or throws if that is forbidden. */
    void giveUp(DeviceFailure cause) {
        work.metrics().replayedBatches().add(1);
        if (cause.wasFlagged()) {
            LOG.info("Spark replays a batch: {}", cause.getMessage());
        } else {
            Devices.fallBack(work.settings(), cause);
        }
    }

    /** What some operators give for a batch of the input, after their first rows. */
    Iterator<InternalRow> replay(RDD<InternalRow> operators, InputBatch batch, long skippedRows, DeviceFailure cause) {
        giveUp(cause);
        Iterator<InternalRow> all = through(operators, requireNonNull(input).rowsOf(batch));
        for (long skipped = 0; skipped < skippedRows && all.hasNext(); skipped++) {
            all.next();
        }
        return all;
    }

    /** What some operators give for all the input that no batch has held. */
    Iterator<InternalRow> replayRest(RDD<InternalRow> operators) {
        Iterator<InternalRow> rows = requireNonNull(input).rest();
        if (!rows.hasNext()) {
            return Collections.emptyIterator();
        }
        work.metrics().replayedBatches().add(1);
        UnsafeProjection toUnsafe = UnsafeProjection.create(work.inputTypes().toArray(DataType[]::new));
        return through(operators, Scala.mapped(rows, toUnsafe));
    }

    Iterator<InternalRow> through(RDD<InternalRow> operators, Iterator<InternalRow> rows) {
        return ReplayInputExec.replay(operators, partition, rows);
    }

    /** The stage's output for a batch, which must stay open while that is read. */
    Iterator<Object> present(HostBatch batch) {
        TaskContext.get().killTaskIfInterrupted();
        work.metrics().outputRows().add(batch.rows());
        return work.columnar()
                ? List.<Object>of(ResultVector.view(batch, work.outputTypes())).iterator()
                : units(new BatchRows(batch, work.outputTypes()));
    }

    /** The stage's output for rows that Spark computed. It ends that of an earlier call. */
    Iterator<Object> present(Iterator<InternalRow> rows) {
        Iterator<InternalRow> counted = Scala.mapped(rows, row -> {
            work.metrics().outputRows().add(1);
            return row;
        });
        if (!work.columnar()) {
            return units(counted);
        }
        closePresentedRows();
        presentedRows = new RowsAsBatches(work.outputTypes(), counted);
        return units(presentedRows);
    }

    @SuppressWarnings("unchecked")
    static Iterator<Object> units(Iterator<?> iterator) {
        return (Iterator<Object>) iterator;
    }

    private void closePresentedRows() {
        if (presentedRows != null) {
            presentedRows.close();
        }
    }
}
