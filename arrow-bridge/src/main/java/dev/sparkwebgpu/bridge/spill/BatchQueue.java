package dev.sparkwebgpu.bridge.spill;

import dev.sparkwebgpu.bridge.PackedBatch;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Gives batches back in the order in which they were added. It holds them on the heap while there is room, and otherwise in files. */
public final class BatchQueue implements AutoCloseable {
    private final BatchStore.Room room;
    // A store cannot grow once it is being read, so two take turns.
    private BatchStore filling;
    private BatchStore draining;
    private Iterator<PackedBatch> unread = Collections.emptyIterator();

    public BatchQueue(BatchStore.Room room) {
        this.room = room;
        filling = new BatchStore(room);
        draining = new BatchStore(room);
    }

    public void add(PackedBatch batch) {
        filling.add(batch);
    }

    /** Returns null if the queue is empty. */
    public @Nullable PackedBatch poll() {
        if (!unread.hasNext()) {
            draining.close();
            draining = filling;
            filling = new BatchStore(room);
            unread = draining.iterator();
        }
        return unread.hasNext() ? unread.next() : null;
    }

    @Override
    public void close() {
        try {
            draining.close();
        } finally {
            filling.close();
        }
    }
}
