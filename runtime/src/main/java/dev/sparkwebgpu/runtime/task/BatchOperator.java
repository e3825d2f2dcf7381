package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchLoop;
import dev.sparkwebgpu.bridge.BatchResult;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.replay.Replayer;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Runs a program on each batch of a task's input, and has Spark replay the batches that the device cannot answer. */
public final class BatchOperator implements Operator {
    private final StageTask task;
    private final Replayer replayer;
    private final BatchLoop<Output> loop;

    /**
     * It closes the runner.
     *
     * @param replayer Spark's operators for what the runner's program computes
     * @param replayIsFinal whether only rows may follow the first replay
     */
    public BatchOperator(
            StageTask task,
            DeviceRunner runner,
            Replayer replayer,
            IntFunction<BatchSize> sizes,
            boolean replayIsFinal,
            BatchLoop.Reader<Output> reader) {
        this.task = task;
        this.replayer = replayer;
        loop = new BatchLoop<>(
                runner,
                task.hostEvaluator(),
                task.input(),
                sizes,
                replayIsFinal || task.input().replayIsFinal(),
                reader,
                HostMemory.allocator());
    }

    /** Gives the device's batches, and from the first replay on only Spark's rows. */
    public static BatchOperator untilFirstReplay(
            StageTask task, DeviceRunner runner, Replayer replayer, BatchSize size, BatchLoop.Reader<Output> reader) {
        return new BatchOperator(task, runner, replayer, number -> size, true, reader);
    }

    /** Has Spark compute the rows of a slice whose input is still open. */
    public static Iterator<InternalRow> replay(StageTask task, Replayer replayer, BatchLoop.Slice slice) {
        return StageTask.taking(slice.rows(), replay(task, replayer, slice.input(), slice.first()));
    }

    private static Iterator<InternalRow> replay(StageTask task, Replayer replayer, Batch batch, long skip) {
        StageInput input = task.input();
        return StageTask.skipping(
                skip, replayer.run(false, task.partition(), input.rowsOf(batch), input.tableRowsOf(batch)));
    }

    /** A replay that gives no row is passed over. */
    @Override
    public @Nullable Output next() {
        for (BatchResult<Output> result = loop.next(); result != null; result = loop.next()) {
            if (result instanceof BatchResult.Computed<Output> computed) {
                task.resumeOnDevice();
                return computed.value();
            }
            Iterator<InternalRow> rows = result instanceof BatchResult.Failed<Output> failed
                    ? replay(failed)
                    : replayRest((BatchResult.GaveUp<Output>) result);
            if (rows.hasNext()) {
                return new Output.Rows(rows);
            }
        }
        return null;
    }

    private Iterator<InternalRow> replay(BatchResult.Failed<Output> failed) {
        task.giveUp(failed.cause());
        return replay(task, replayer, failed.input(), failed.skip());
    }

    private Iterator<InternalRow> replayRest(BatchResult.GaveUp<Output> gaveUp) {
        Optional.ofNullable(gaveUp.refusal()).ifPresent(task::report);
        return task.replayRest(replayer);
    }

    @Override
    public void close() {
        loop.close();
        task.work().metrics().gpuBatches().add(loop.batchesComputed());
    }
}
