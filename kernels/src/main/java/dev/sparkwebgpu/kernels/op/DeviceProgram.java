package dev.sparkwebgpu.kernels.op;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Capability;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.List;
import java.util.Set;

/** Turns each batch into any number of batches, in order. It is immutable and suits any device. */
public interface DeviceProgram {
    /** No buffer is larger on any device, since a string's address has 29 bits. */
    long ADDRESSABLE_BYTES = 1L << 29;

    /** The device, one thread's commands, and the buffers that {@link #workspace} asked for. */
    record Execution(GpuDevice device, Commands commands, List<GpuBuffer> workspace) {
        public Execution with(List<GpuBuffer> otherWorkspace) {
            return new Execution(device, commands, otherWorkspace);
        }
    }

    /** Takes the output. */
    interface Receiver {
        /**
         * Takes one batch of output, and returns whether the run should continue.
         *
         * @param batch valid during the call. It may not be computed yet, so its reader must check its flags
         * @param position what a later run must skip to resume after this batch
         * @param isLast true only if no output follows
         */
        boolean accept(DeviceBatch batch, long position, boolean isLast);
    }

    List<ColumnType> outputTypes();

    /** The kernels that were generated for this program. */
    List<KernelSource> kernels();

    /** The sizes of all other buffers that a run on such a batch needs. None is over {@link #largestBuffer}. */
    List<Long> workspace(GpuDevice device, long inputBytes, int inputRows);

    /**
     * Gives the output to the receiver until the receiver stops the run. It resumes after a position, which is 0 or one
     * that an earlier run gave.
     *
     * @return whether all of the output was handed over
     * @throws FlaggedException if the output that is left cannot be computed exactly
     * @throws DoesNotFitException if the workspace or a limit is too small for one row
     */
    boolean run(Execution execution, DeviceBatch input, long skippedRows, Receiver receiver);

    /** Whether a device can run the kernels. Only 64-bit integers have no substitute. */
    default boolean runsWith(Set<Capability> available) {
        return available.contains(Capability.INT64) || kernels().stream().noneMatch(KernelSource::usesInt64);
    }

    /** The bound on a batch's input, and on each buffer of its workspace, so that all fit the budget together. */
    static long largestBuffer(GpuDevice device) {

        return Math.min(
                Math.min(device.limits().storageBytes(), ADDRESSABLE_BYTES),
                Long.highestOneBit(device.memoryBudget() / 4));
    }
}
