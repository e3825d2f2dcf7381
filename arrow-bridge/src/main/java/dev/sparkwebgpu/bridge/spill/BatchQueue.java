package dev.sparkwebgpu.bridge.spill;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Gives batches back in the order in which they were added. It holds them on the heap while there is room, and otherwise in files. */
public final class BatchQueue implements AutoCloseable {
    private final BatchStore.Room room;
    // A store cannot grow once it is being read, so two take turns.
    private BatchStore filling;
    private BatchStore draining;
    private Iterator<PackedBatch> unread = Collections.emptyIterator();

    private final BatchBuilder unpacker;
    private @Nullable HostBatch given;

    public BatchQueue(BatchStore.Room room, List<ColumnType> types, BufferAllocator allocator) {
        this.room = room;
        unpacker = new BatchBuilder(types, allocator);
        filling = new BatchStore(room);
        draining = new BatchStore(room);
    }

    public void add(PackedBatch batch) {
        filling.add(batch);
    }

    /** Returns a batch that is valid until the next call, or null if the queue is empty. */
    public @Nullable HostBatch poll() {
        closeGiven();
        if (!unread.hasNext()) {
            draining.close();
            draining = filling;
            filling = new BatchStore(room);
            unread = draining.iterator();
        }
        given = unread.hasNext() ? PackedBatch.unpack(List.of(unread.next()), unpacker) : null;
        return given;
    }

    private void closeGiven() {
        Optional.ofNullable(given).ifPresent(HostBatch::close);
        given = null;
    }

    @Override
    public void close() {
        closeGiven();
        unpacker.close();
        try {
            draining.close();
        } finally {
            filling.close();
        }
    }
}
