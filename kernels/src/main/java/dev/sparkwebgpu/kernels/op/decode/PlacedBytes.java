package dev.sparkwebgpu.kernels.op.decode;

import dev.sparkwebgpu.kernels.BorrowedArrays;
import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a batch on their way to the device. Pages stay in the arrays into which their file was read, since a copy
 * would cost as much as sending them. Other bytes are copied into blocks that later batches use again.
 */
final class PlacedBytes implements AutoCloseable {
    private static final int BLOCK_BYTES = 256 << 10;
    private static final int FEWEST_SHARED_BYTES = 1 << 10;

    private final BorrowedArrays blocks = new BorrowedArrays();
    private final List<Commands.Span> spans = new ArrayList<>();
    private final Set<BorrowedArrays> shared = new HashSet<>();
    private ByteBuffer block = ByteBuffer.allocate(0);
    private @Nullable BorrowedArrays offered;
    private long roomToShare;
    private long size;

    /** {@code mostSharedBytes} bounds the arrays that are kept alive, which may hold far more than this batch's pages. */
    PlacedBytes(long mostSharedBytes) {
        roomToShare = mostSharedBytes;
    }

    long size() {
        return size;
    }

    /** Says that these arrays never change, and that the next bytes may lie in them. */
    void offer(BorrowedArrays arrays) {
        offered = arrays;
    }

    /** Adds some bytes, and leaves the size a multiple of 4. */
    void add(ByteBuffer bytes) {
        if (shares(bytes)) {
            append(bytes.slice());
        } else {
            for (int from = bytes.position(); from < bytes.limit(); ) {
                block = block.hasRemaining() ? block : blocks.take(BLOCK_BYTES);
                int count = Math.min(block.remaining(), bytes.limit() - from);
                append(block.slice(block.position(), count).put(0, bytes, from, count));
                block.position(block.position() + count);
                from += count;
            }
        }
        size = Sizes.roundUp(size, Integer.BYTES);
    }

    private boolean shares(ByteBuffer bytes) {
        if (offered == null || bytes.remaining() < FEWEST_SHARED_BYTES || !offered.holds(bytes)) {
            return false;
        }
        if (offered.bytes() <= roomToShare && shared.add(offered)) {
            offered.share();
            roomToShare -= offered.bytes();
        }
        return shared.contains(offered);
    }

    private void append(ByteBuffer bytes) {
        spans.add(new Commands.Span(size, bytes));
        size += bytes.remaining();
    }

    /** Goes back to an earlier size. */
    void truncate(long newSize) {
        spans.removeIf(span -> span.offset() >= newSize);
        size = newSize;
    }

    /** Writes the bytes to the start of a buffer. */
    void write(Commands commands, GpuBuffer target) {
        commands.write(target.slice(0, size), spans);
    }

    @Override
    public void close() {
        spans.clear();
        blocks.close();
        shared.forEach(BorrowedArrays::close);
        shared.clear();
    }
}
