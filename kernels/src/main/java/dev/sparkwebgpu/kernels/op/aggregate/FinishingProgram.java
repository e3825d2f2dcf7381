package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.cells.SlicedProgram;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.List;
import java.util.stream.Stream;

/**
 * Merges states for the last time, and computes the aggregate's output from them while they are on the device. It cannot
 * resume, and throws {@link DoesNotFitException} if the states take more than one slice, since a key might then come twice.
 */
public final class FinishingProgram implements DeviceProgram {
    private final AggregateProgram merger;
    private final SelectProgram finisher;
    private final int finishersColumns;

    /** {@code finish} reads the first columns of the plan's states. */
    public FinishingProgram(AggregateProgram merger, SelectPlan finish) {
        this.merger = merger;
        finisher = SelectProgram.of(finish);
        finishersColumns = ColumnType.flatCount(finish.inputs());
    }

    @Override
    public List<ColumnType> outputTypes() {
        return finisher.outputTypes();
    }

    @Override
    public List<KernelSource> kernels() {
        return Stream.concat(merger.kernels().stream(), finisher.kernels().stream())
                .toList();
    }

    @Override
    public List<Long> workspace(GpuDevice device, long inputBytes, int inputRows) {
        return Stream.concat(
                        merger.workspace(device, inputBytes, inputRows).stream(), Stream.of(finisher.constantBytes()))
                .toList();
    }

    @Override
    public boolean run(Execution execution, DeviceBatch input, long skippedRows, Receiver receiver) {
        GpuBuffer constants = execution.workspace().get(execution.workspace().size() - 1);
        Execution finishing = execution.with(
                List.of(constants, SlicedProgram.spareScratch(execution), SlicedProgram.spareBuffer(execution)));
        return merger.run(execution, input, 0, (states, end) -> {
            if (end < input.rows()) {
                throw new DoesNotFitException("The last merge of states", "a slice's rows", input.rows(), end);
            }
            DeviceBatch read = new DeviceBatch(
                    states.buffer(), states.rows(), states.columns().subList(0, finishersColumns));
            return finisher.run(finishing, read, 0, receiver);
        });
    }
}
