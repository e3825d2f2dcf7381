package dev.sparkwebgpu.kernels.op;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.util.List;

/** Copies one program's output to a buffer in which it can be another's input. */
public final class OutputCopy {
    public static final KernelSource NARROW_DECIMALS = WgslLibrary.kernel("narrow_decimals");

    private OutputCopy() {}

    /**
     * Every column keeps its layout's offsets. The copy has no flags, so the caller must check those of the output.
     *
     * @param types the types of the output's leading columns
     * @param inputTypes the same, except that a short decimal may be a long
     */
    public static void record(
            DeviceProgram.Execution execution,
            DeviceBatch output,
            List<ColumnType> types,
            List<ColumnType> inputTypes,
            GpuBuffer target) {
        execution.commands().copy(output.buffer(), target);
        execution.commands().clear(target.slice(0, DeviceBatch.HEADER_BYTES));
        int flat = 0;
        for (int column = 0; column < types.size(); flat += types.get(column++).flatCount()) {
            if (types.get(column) instanceof FixedPoint && inputTypes.get(column) == Primitive.LONG) {
                int[] parameters = {(int) (output.columns().get(flat).values() / Integer.BYTES), output.rows()};
                execution
                        .commands()
                        .dispatch(
                                execution.device().kernel(NARROW_DECIMALS),
                                output.rows(),
                                parameters,
                                output.buffer(),
                                target);
            }
        }
    }
}
