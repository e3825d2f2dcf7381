package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.cells.SlicedProgram;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An {@link AggregateProgram} whose receiver may have the aggregate's output computed from a slice's states, while those are on the
 * device.
 */
public final class FinishingProgram implements DeviceProgram {
    private final AggregateProgram grouper;
    private final @Nullable SelectProgram finisher;
    private final int finishersColumns;

    /** {@code finish} reads the first columns of the plan's states. It is null if those are the output. */
    public FinishingProgram(AggregateProgram grouper, @Nullable SelectPlan finish) {
        this.grouper = grouper;
        finisher = finish == null ? null : SelectProgram.of(finish);
        finishersColumns = finish == null ? 0 : ColumnType.flatCount(finish.inputs());
    }

    @Override
    public List<ColumnType> outputTypes() {
        return grouper.outputTypes();
    }

    /** The types of the batches that {@link #finish} returns. */
    public List<ColumnType> finishedTypes() {
        return (finisher == null ? grouper : finisher).outputTypes();
    }

    @Override
    public List<KernelSource> kernels() {
        return Stream.concat(Stream.of(grouper), Stream.ofNullable(finisher))
                .flatMap(program -> program.kernels().stream())
                .toList();
    }

    @Override
    public List<Long> workspace(GpuDevice device, long inputBytes, int inputRows) {
        return Stream.concat(
                        grouper.workspace(device, inputBytes, inputRows).stream(),
                        Stream.ofNullable(finisher).map(SelectProgram::constantBytes))
                .toList();
    }

    @Override
    public boolean run(Execution execution, DeviceBatch input, long skippedRows, Receiver receiver) {
        return grouper.run(execution, input, skippedRows, receiver);
    }

    /**
     * Returns a batch that begins with the aggregate's output for the states that a receiver has in hand, or nothing if that takes
     * several batches. The states stay valid. The reader must check the batch's flags.
     */
    public Optional<DeviceBatch> finish(Execution execution, DeviceBatch states) {
        if (finisher == null) {
            return Optional.of(states);
        }
        GpuBuffer constants = execution.workspace().get(execution.workspace().size() - 1);
        List<DeviceBatch> whole = new ArrayList<>();
        finisher.run(
                execution.with(List.of(
                        constants, SlicedProgram.spareScratch(execution), SlicedProgram.spareBuffer(execution))),
                new DeviceBatch(states.buffer(), states.rows(), states.columns().subList(0, finishersColumns)),
                0,
                (output, end, isLast) -> isLast && whole.add(output));
        return whole.stream().findFirst();
    }
}
