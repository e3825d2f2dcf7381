package dev.sparkwebgpu.kernels.op.decode;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/** The pages of a batch whose values the device expands into plain tables: those of differences, and those of split streams. */
final class PackedPages {
    private static final KernelSource KERNEL = WgslLibrary.kernel("decode/expand");
    private static final int WORDS_PER_PAGE = 6;

    private final IntList pages = new IntList();
    private final IntList ends = new IntList();

    /**
     * Returns the offset that the page's values will have among those of all pages. The other parameters are described in
     * decode/expand.wgsl.
     */
    int add(int valueBytes, int... words) {
        int offset = bytes();
        IntStream.of(words).forEach(pages::add);
        ends.add(Math.toIntExact(offset + Sizes.roundUp(valueBytes, Integer.BYTES)));
        return offset;
    }

    int count() {
        return ends.size();
    }

    int tag(int page) {
        return pages.get(page * WORDS_PER_PAGE);
    }

    void truncate(int count) {
        pages.truncate(count * WORDS_PER_PAGE);
        ends.truncate(count);
    }

    /** The size of the values of all pages. */
    int bytes() {
        return count() == 0 ? 0 : ends.get(count() - 1);
    }

    long directoryBytes() {
        return (long) pages.size() * Integer.BYTES;
    }

    ByteBuffer directory() {
        return pages.toBytes();
    }

    /** {@code directory} and {@code tables} are word addresses in the batch's buffer. */
    void expand(GpuDevice device, Commands commands, GpuBuffer batch, int directory, int tables) {
        commands.dispatch(
                device.kernel(KERNEL),
                (long) count() * device.limits().workgroupSize(),
                new int[] {0, 0, 0, 0, directory, count(), tables, Flag.BAD_VALUE.bit()},
                batch);
    }
}
