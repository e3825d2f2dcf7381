package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.cells.SlicedProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.ByteBuffer;

/** Shrinks a column of longs to a few values that include its largest, so that the host need not read it all. */
public final class LargestValues {
    static final KernelSource KERNEL = WgslLibrary.kernel("aggregate/largest");
    private static final int ROWS_PER_VALUE = 256;

    private LargestValues() {}

    /** For the receiver of a {@link SlicedProgram}'s output. The values are there once the commands have been awaited. */
    public static ByteBuffer read(DeviceProgram.Execution execution, DeviceBatch batch, ColumnLayout column) {
        int count = (int) Sizes.ceilDiv(column.length(), ROWS_PER_VALUE);
        ByteBuffer values = ByteBuffer.allocate(count * Long.BYTES);
        GpuBuffer scratch = SlicedProgram.spareScratch(execution);
        int[] parameters = {(int) (column.values() / Integer.BYTES), column.length(), count};
        execution.commands().dispatch(execution.device().kernel(KERNEL), count, parameters, batch.buffer(), scratch);
        execution.commands().read(scratch, values);
        return values;
    }
}
