package dev.sparkwebgpu.runtime.select;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.encode.PageEncoder;
import dev.sparkwebgpu.kernels.op.select.BoundedSelect;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.task.BatchOperator;
import dev.sparkwebgpu.runtime.task.Operator;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.OutputReader;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.StageWork;
import java.util.List;
import org.apache.parquet.hadoop.ParquetWriter;

/** Runs a stage that gives rows for rows, batch by batch: filters, projections, fan-outs and joins. */
public final class SelectOperator {
    // The output can be twice the input, and the host must hold it.
    private static final int GROWTH_ON_DEVICE = 2;

    private static final long HALF_A_ROW_GROUP = ParquetWriter.DEFAULT_BLOCK_SIZE / 2;

    private SelectOperator() {}

    /** A write takes a batch from the device only if that is at most half a row group. */
    private static DeviceProgram forWriting(SelectProgram program, StageTask task) {
        GpuDevice device = task.device().orElseThrow();
        return new BoundedSelect(
                program,
                Math.min(HALF_A_ROW_GROUP, PageEncoder.mostBytes(device)),
                PageEncoder.mostRows(device, program.outputTypes()));
    }

    /** The replayer holds Spark's operators for the whole stage. */
    public record Factory(SelectPlan plan, Replayer replayer) implements Operator.Factory {
        @Override
        public Operator open(StageTask task) {
            SelectProgram program = SelectProgram.of(plan);
            if (task.open(List.of(program)).isEmpty()) {
                return Operator.ofRows(task.replayRest(replayer));
            }
            BatchSize largest = task.batchSize(GROWTH_ON_DEVICE);
            DeviceRunner runner = task.inputRunner(
                    task.work().reader() == StageWork.Reader.WRITING_STAGE ? forWriting(program, task) : program);
            // Another operator that holds this one reads its batches on the host.
            boolean endsStage = task.work().stage().operator() instanceof Factory;
            OutputReader reader = endsStage ? OutputReader.ofStage(task, runner, program.outputTypes()) : null;
            return new BatchOperator(
                    task,
                    runner,
                    replayer,
                    number -> task.work().beginsSmall() ? largest.forBatch(number) : largest,
                    false,
                    (execution, output, slice) -> reader == null
                            ? new Output.Columns(runner.download(execution, output))
                            : reader.read(
                                    execution,
                                    output,
                                    slice.share(),
                                    () -> BatchOperator.replay(task, replayer, slice)));
        }
    }
}
