package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.List;

/** A select whose batches of output have at most these bytes and rows. */
public record BoundedSelect(SelectProgram select, long mostBytes, int mostRows) implements DeviceProgram {
    @Override
    public List<ColumnType> outputTypes() {
        return select.outputTypes();
    }

    @Override
    public List<KernelSource> kernels() {
        return select.kernels();
    }

    @Override
    public List<Long> workspace(GpuDevice device, long bytes, int rows) {
        List<Long> usual = select.workspace(device, bytes, rows);
        return List.of(usual.get(0), usual.get(1), Math.min(usual.get(2), mostBytes));
    }

    @Override
    public boolean run(Execution execution, DeviceBatch input, long skippedRows, Receiver receiver) {
        return select.run(execution, input, skippedRows, mostRows, receiver);
    }
}
