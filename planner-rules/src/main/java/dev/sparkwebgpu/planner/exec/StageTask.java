package dev.sparkwebgpu.planner.exec;

import dev.sparkwebgpu.bridge.BatchLoop;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.Replay;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.planner.Devices;
import dev.sparkwebgpu.planner.Scala;
import dev.sparkwebgpu.planner.column.BatchRows;
import dev.sparkwebgpu.planner.column.Gatherer;
import dev.sparkwebgpu.planner.column.HostMemory;
import dev.sparkwebgpu.planner.column.ResultVector;
import dev.sparkwebgpu.planner.column.RowsAsBatches;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition of a stage. Its units of output are batches or rows. All that it holds is freed when the task ends. */
final class StageTask implements Replay<Object>, BatchLoop.Listener<Object> {
    private static final Logger LOG = LoggerFactory.getLogger(StageTask.class);

    private final StageWork work;
    private final int partition;
    private final Gatherer input;
    private @Nullable BatchLoop<Object> loop;
    private @Nullable RowsAsBatches replayedBatches;

    StageTask(StageWork work, int partition, Gatherer input) {
        this.work = work;
        this.partition = partition;
        this.input = input;
    }

    Iterator<Object> start() {
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) context -> close());
        DeviceProgram program = new SelectProgram(work.plan());
        GpuDevice device;
        try {
            device = Devices.get(work.settings().deviceOptions(), program);
        } catch (NoDeviceException cause) {
            Devices.fallBack(work.settings(), cause);
            return rest();
        }
        BatchSize size = new BatchSize(
                work.settings().batchRows(),
                Math.min(HostMemory.batchBytes(), DeviceProgram.largestBuffer(device) / 2));
        loop = new BatchLoop<>(
                new DeviceRunner(device, program, HostMemory.allocator()),
                input,
                this,
                this,
                HostMemory.allocator(),
                size);
        return loop;
    }

    @Override
    public Iterator<Object> output(HostBatch batch) {
        TaskContext.get().killTaskIfInterrupted();
        work.metrics().outputRows().add(batch.rows());
        return work.output().columnar()
                ? List.<Object>of(ResultVector.view(batch)).iterator()
                : units(new BatchRows(batch, work.output().types()));
    }

    @Override
    public void batchComputed() {
        work.metrics().gpuBatches().add(1);
    }

    @Override
    public Iterator<Object> batch(HostBatch batch, long skippedRows, RuntimeException cause) {
        if (cause instanceof FlaggedException) {
            LOG.info("Spark replays a batch of {} rows: {}", batch.rows(), cause.getMessage());
        } else {
            Devices.fallBack(work.settings(), cause);
        }
        return replay(new BatchRows(batch, work.input().types()), skippedRows);
    }

    @Override
    public Iterator<Object> rest() {
        Iterator<InternalRow> rows = input.rest();
        if (!rows.hasNext()) {
            return Collections.emptyIterator();
        }
        UnsafeProjection toUnsafe = UnsafeProjection.create(work.input().types().toArray(DataType[]::new));
        return replay(Scala.mapped(rows, toUnsafe), 0);
    }

    private Iterator<Object> replay(Iterator<InternalRow> rows, long skippedRows) {
        work.metrics().replayedBatches().add(1);
        Iterator<InternalRow> all = ReplayInputExec.replay(work.replay(), partition, rows);
        for (long skipped = 0; skipped < skippedRows && all.hasNext(); skipped++) {
            all.next();
        }
        Iterator<InternalRow> counted = Scala.mapped(all, row -> {
            work.metrics().outputRows().add(1);
            return row;
        });
        if (!work.output().columnar()) {
            return units(counted);
        }
        closeReplay();
        replayedBatches = new RowsAsBatches(work.output().types(), counted);
        return units(replayedBatches);
    }

    @SuppressWarnings("unchecked")
    private static Iterator<Object> units(Iterator<?> iterator) {
        return (Iterator<Object>) iterator;
    }

    private void closeReplay() {
        if (replayedBatches != null) {
            replayedBatches.close();
        }
    }

    private void close() {
        if (loop != null) {
            loop.close();
        }
        closeReplay();
        input.close();
    }
}
