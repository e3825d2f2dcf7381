package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** Rows on their way to the device, in whatever form their source has them. It has one owner, who closes it. */
public interface Batch extends AutoCloseable {
    /** How the rows get into one buffer. The batch must stay open until they are written. */
    interface Load {
        /** The size of that buffer. */
        long bytes();

        /** The part of that which the rows take, and to which their output is likely to be proportional. */
        default long rowBytes() {
            return bytes();
        }

        /** The bytes that go over the bus. It may be asked for after {@link #write}. */
        long uploadedBytes();

        /** The sizes of other buffers that {@link #write} gets as its workspace. */
        default List<Long> workspace() {
            return List.of();
        }

        DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target);
    }

    int rows();

    Load load();

    /** The same rows as two batches, or none if this cannot be split. */
    default List<Batch> halves(BufferAllocator allocator) {
        return List.of();
    }

    @Override
    void close();
}
