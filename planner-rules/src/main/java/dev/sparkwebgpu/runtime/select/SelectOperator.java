package dev.sparkwebgpu.runtime.select;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.StageWork;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * A stage that gives rows for rows, batch by batch.
 *
 * @param beginsSmall whether its first batches are small, since only its first rows may be wanted
 */
public record SelectOperator(SelectPlan plan, Replayer replay, boolean beginsSmall) implements StageWork.Computation {
    // The output can be twice the input, and the host must hold it.
    private static final int GROWTH_ON_DEVICE = 2;

    public static SelectOperator of(FusedOperators operators, boolean beginsSmall) {
        return new SelectOperator(
                StageTranslator.translate(operators.bottomUp(), true), Replayer.of(operators.top()), beginsSmall);
    }

    @Override
    public Iterator<Object> run(StageTask task) {
        DeviceProgram program = SelectProgram.of(plan);
        Optional<GpuDevice> device = task.open(List.of(program));
        if (device.isEmpty()) {
            return task.present(task.replayRest(replay));
        }
        BatchSize largest = task.batchSize(device.get(), GROWTH_ON_DEVICE);
        return task.loop(device.get(), program, replay, new StageTask.Sink() {
            @Override
            public BatchSize size(int number) {
                return beginsSmall ? largest.forBatch(number) : largest;
            }

            @Override
            public Iterator<Object> ofBatch(HostBatch batch) {
                return task.present(batch);
            }

            @Override
            public Iterator<Object> ofRows(Iterator<InternalRow> rows) {
                return task.present(rows);
            }
        });
    }
}
