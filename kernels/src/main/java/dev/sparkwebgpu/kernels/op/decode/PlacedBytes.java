package dev.sparkwebgpu.kernels.op.decode;

import dev.sparkwebgpu.kernels.BorrowedArrays;
import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The bytes of a batch on their way to the device, in blocks that later batches use again. */
final class PlacedBytes implements AutoCloseable {
    private static final int BLOCK_BYTES = 256 << 10;

    private final BorrowedArrays arrays = new BorrowedArrays();
    private final List<ByteBuffer> blocks = new ArrayList<>();
    private long size;

    long size() {
        return size;
    }

    /** Copies some bytes in, and leaves the size a multiple of 4. */
    void add(ByteBuffer bytes) {
        for (int from = bytes.position(); from < bytes.limit(); ) {
            if (size / BLOCK_BYTES == blocks.size()) {
                blocks.add(arrays.take(BLOCK_BYTES));
            }
            int offset = (int) (size % BLOCK_BYTES);
            int count = Math.min(BLOCK_BYTES - offset, bytes.limit() - from);
            blocks.get((int) (size / BLOCK_BYTES)).put(offset, bytes, from, count);
            from += count;
            size += count;
        }
        size = Sizes.roundUp(size, Integer.BYTES);
    }

    void truncate(long newSize) {
        size = newSize;
    }

    /** Writes the bytes to the start of a buffer. */
    void write(Commands commands, GpuBuffer target) {
        commands.write(
                target.slice(0, size),
                IntStream.range(0, blocks.size())
                        .mapToObj(block -> new Commands.Span((long) block * BLOCK_BYTES, blocks.get(block)))
                        .toList());
    }

    @Override
    public void close() {
        blocks.clear();
        arrays.close();
    }
}
