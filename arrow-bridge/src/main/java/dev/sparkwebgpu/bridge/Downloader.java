package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.StructOf;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** Reads device batches into Arrow vectors, with one copy for each batch. Reuses the memory of closed batches. */
public final class Downloader implements AutoCloseable {
    private final BufferAllocator allocator;
    private final List<GrowingBuffer> pool = new ArrayList<>();

    public Downloader(BufferAllocator allocator) {
        this.allocator = allocator;
    }

    /**
     * Waits for the recorded commands, and returns a batch that the caller must close. Throws {@link FlaggedException}
     * if a kernel flagged the batch.
     */
    public HostBatch read(Commands commands, DeviceBatch batch, List<ColumnType> types) {
        int size = Math.toIntExact(batch.buffer().size());
        ArrowBuf memory = unusedBuffer().first(size);
        commands.read(batch.buffer(), memory.nioBuffer(0, size));
        commands.await();
        FlaggedException.throwIfAny(memory.getInt(0));
        List<HostBatch.Node> nodes = new ArrayList<>();
        describe(types, batch.columns().iterator(), memory, nodes);
        return HostBatch.over(types, batch.rows(), nodes, allocator);
    }

    private GrowingBuffer unusedBuffer() {
        return pool.stream().filter(buffer -> !buffer.isShared()).findFirst().orElseGet(() -> {
            pool.add(new GrowingBuffer(allocator));
            return pool.get(pool.size() - 1);
        });
    }

    private static void describe(
            List<ColumnType> types, Iterator<ColumnLayout> layouts, ArrowBuf memory, List<HostBatch.Node> nodes) {
        for (ColumnType type : types) {
            ColumnLayout layout = layouts.next();
            List<ArrowBuf> buffers = new ArrayList<>();
            buffers.add(
                    memory.slice(layout.validity(), layout.validity() == 0 ? 0 : Sizes.bytesOfBits(layout.length())));
            if (!(type instanceof StructOf)) {
                buffers.add(memory.slice(layout.values(), ArrowFields.valueBytes(type, layout.length())));
            }
            if (ArrowFields.isText(type)) {
                buffers.add(memory.slice(layout.bytes(), layout.byteCount()));
            }
            nodes.add(new HostBatch.Node(layout.length(), buffers));
            describe(type.children(), layouts, memory, nodes);
        }
    }

    @Override
    public void close() {
        pool.forEach(GrowingBuffer::close);
    }
}
