package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.kernels.op.transpose.Transposer;

/** Transposes on the device. The read-back goes straight into the blocks that are shuffled. */
final class GpuTransposer {
    private GpuTransposer() {}

    static void transpose(GpuDevice device, Plane plane) {
        try (Lease lease = device.reserve("A tile of transpose_matrix", plane.bytes(), plane.bytes());
                Commands commands = device.commands()) {
            GpuBuffer input = lease.buffer(0);
            GpuBuffer output = lease.buffer(1);
            commands.write(input, plane.cells().nioBuffer(0, plane.bytes()));
            Transposer.recordMatrix(device, commands, plane.rows(), plane.columns(), plane.bits(), input, output);
            for (Commands.Span part : plane.parts()) {
                commands.read(output.slice(part.offset(), output.size() - part.offset()), part.bytes());
            }
            commands.await();
        }
    }
}
