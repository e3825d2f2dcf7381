package dev.sparkwebgpu.kernels.op.cells;

import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.nio.IntBuffer;

/**
 * A slice of rows that a select has written, with scratch space to work on them.
 *
 * @param scratch its first word starts as the batch's flags, and kernels add theirs
 */
public record RowSlice(GpuDevice device, Commands commands, DeviceBatch batch, Arena scratch) {
    public static RowSlice of(DeviceProgram.Execution execution, DeviceBatch batch, GpuBuffer scratch) {
        Arena arena = new Arena("A slice's scratch space", scratch);
        execution.commands().copy(batch.buffer().slice(0, Integer.BYTES), arena.since(arena.allocate(1)));
        return new RowSlice(execution.device(), execution.commands(), batch, arena);
    }

    public int rows() {
        return batch.rows();
    }

    /** Runs a kernel that binds the rows and the scratch space. */
    public void dispatch(KernelSource kernel, long invocations, IntBuffer parameters) {
        commands.dispatch(device.kernel(kernel), invocations, parameters.array(), batch.buffer(), scratch.buffer());
    }

    /** Runs a kernel that binds only the scratch space, with an invocation for each row. */
    public void dispatchOnScratch(KernelSource kernel, int... parameters) {
        commands.dispatch(device.kernel(kernel), rows(), parameters, scratch.buffer());
    }
}
