package dev.sparkwebgpu.kernels.warmup;

import dev.sparkwebgpu.kernels.device.Capability;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.OutputCopy;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.op.aggregate.AggregateProgram;
import dev.sparkwebgpu.kernels.op.cells.HashedRows;
import dev.sparkwebgpu.kernels.op.cells.MergeSort;
import dev.sparkwebgpu.kernels.op.cells.RadixSort;
import dev.sparkwebgpu.kernels.op.decode.Decoder;
import dev.sparkwebgpu.kernels.op.decode.Unpacker;
import dev.sparkwebgpu.kernels.op.pack.Packer;
import dev.sparkwebgpu.kernels.op.pack.TextCoder;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import java.util.List;
import java.util.stream.Stream;

/**
 * Compiles the fixed kernels that most queries need ahead of time, so that the first query does not wait for each in
 * turn.
 */
public final class CommonKernels {
    private CommonKernels() {}

    /**
     * Compiles the kernels one by one, roughly in order of use. Skips a software adapter, which is not worth the CPU's
     * time.
     */
    public static void compile(GpuDevice device) {
        if (device.info().software() || !device.capabilities().contains(Capability.INT64)) {
            return;
        }
        Stream.of(
                        Decoder.commonKernels(device.limits()),
                        PrefixSum.commonKernels(),
                        List.of(Commands.COPY_WORDS),
                        SelectProgram.commonKernels(),
                        HashedRows.commonKernels(),
                        AggregateProgram.commonKernels(),
                        RadixSort.commonKernels(),
                        Packer.commonKernels(),
                        TextCoder.commonKernels(),
                        Unpacker.commonKernels(),
                        List.of(OutputCopy.NARROW_DECIMALS),
                        MergeSort.commonKernels())
                .flatMap(List::stream)
                .forEach(device::kernel);
    }
}
