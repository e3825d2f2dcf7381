package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** Rows on their way to the device, in whatever form their source has them. A batch has one owner, who closes it. */
public interface Batch extends AutoCloseable {
    /** Writes a batch's rows into one device buffer. The batch must stay open until they are written. */
    interface Load {
        /** The size of the target buffer. */
        long bytes();

        /**
         * The part of {@link #bytes} that the rows take, without join tables. The output is likely to be proportional
         * to this size.
         */
        default long rowBytes() {
            return bytes();
        }

        /** The bytes that are sent from the host to the device. May be called after {@link #write}. */
        long uploadedBytes();

        /** The sizes of the extra buffers that {@link #write} needs as its workspace. */
        default List<Long> workspace() {
            return List.of();
        }

        DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target);

        /** Says that the same batch will soon be loaded again. The load may take the target that it wrote from its lease. */
        default void keepForAnotherRun(Commands commands, GpuBuffer target) {}
    }

    int rows();

    Load load();

    /** Returns the same rows as two batches, or an empty list if this batch cannot be split. */
    default List<Batch> halves(BufferAllocator allocator) {
        return List.of();
    }

    /** Whether the rows are a {@link HeldBatch}, which is valid only until its source is read again. */
    default boolean isHeld() {
        return false;
    }

    /** Makes sure that a lost device cannot lose the rows. Fails as a device program does. */
    default void moveToHost() {}

    @Override
    void close();
}
