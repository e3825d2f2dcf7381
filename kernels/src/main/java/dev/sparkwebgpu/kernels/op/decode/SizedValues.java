package dev.sparkwebgpu.kernels.op.decode;

import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.ByteBuffer;

/**
 * The tables of a batch in which the device finds where each value begins. Each value follows its size, as in Parquet's
 * plain strings. A table with too few values raises {@link Flag#BAD_VALUE}.
 */
final class SizedValues {
    static final KernelSource KERNEL = WgslLibrary.kernel("decode/sized_values");

    private final IntList tags = new IntList();
    private final IntList ends = new IntList();

    /** Returns the offset in words that the table's starts will have among those of all tables. */
    int add(int tag, int values) {
        int offset = words();
        tags.add(tag);
        ends.add(offset + values + 1);
        return offset;
    }

    int count() {
        return tags.size();
    }

    int tag(int table) {
        return tags.get(table);
    }

    void truncate(int count) {
        tags.truncate(count);
        ends.truncate(count);
    }

    /** The size of the starts of all tables. */
    int words() {
        return count() == 0 ? 0 : ends.get(count() - 1);
    }

    ByteBuffer directory() {
        return tags.toBytes();
    }

    /** {@code directory} and {@code tables} are word addresses in the batch's buffer. */
    void findStarts(GpuDevice device, Commands commands, GpuBuffer batch, int directory, int tables) {
        commands.dispatch(
                device.kernel(KERNEL),
                (long) count() * device.limits().workgroupSize(),
                new int[] {0, 0, 0, 0, directory, count(), tables, Flag.BAD_VALUE.bit()},
                batch);
    }
}
