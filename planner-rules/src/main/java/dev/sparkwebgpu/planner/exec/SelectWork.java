package dev.sparkwebgpu.planner.exec;

import dev.sparkwebgpu.bridge.BatchLoop;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.InputBatch;
import dev.sparkwebgpu.bridge.Replay;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;

/** A stage that gives rows for rows, batch by batch. */
record SelectWork(SelectPlan plan, RDD<InternalRow> replay) implements StageWork.Computation {
    // The output can be twice the input, and the host must hold it.
    private static final int GROWTH_ON_DEVICE = 2;

    static SelectWork of(FusedOperators operators) {
        return new SelectWork(
                StageTranslator.translate(operators.bottomUp(), true), FusedOperators.prepareReplay(operators.top()));
    }

    @Override
    public Iterator<Object> run(StageTask task) {
        DeviceProgram program = new SelectProgram(plan);
        Optional<GpuDevice> device = task.open(List.of(program));
        if (device.isEmpty()) {
            return task.present(task.replayRest(replay));
        }
        Callbacks callbacks = new Callbacks(task, task.batchSize(device.get(), GROWTH_ON_DEVICE), replay);
        return task.loop(device.get(), program, callbacks, callbacks);
    }

    private record Callbacks(StageTask task, BatchSize largest, RDD<InternalRow> operators)
            implements Replay<Object>, BatchLoop.Listener<Object> {
        @Override
        public BatchSize size(int number) {
            return largest.forBatch(number);
        }

        @Override
        public Iterator<Object> output(HostBatch batch) {
            return task.present(batch);
        }

        @Override
        public void batchComputed() {
            task.work().metrics().gpuBatches().add(1);
        }

        @Override
        public Iterator<Object> batch(InputBatch input, long skippedRows, DeviceFailure cause) {
            return task.present(task.replay(operators, input, skippedRows, cause));
        }

        @Override
        public Iterator<Object> rest() {
            return task.present(task.replayRest(operators));
        }
    }
}
