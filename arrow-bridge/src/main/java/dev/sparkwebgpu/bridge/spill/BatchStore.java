package dev.sparkwebgpu.bridge.spill;

import dev.sparkwebgpu.bridge.PackedBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Batches that wait on the heap while there is room, and from then on in a file. They are all added first. */
public final class BatchStore implements Iterable<PackedBatch>, AutoCloseable {
    /** The bytes of heap that some stores share. */
    public static final class Room {
        private final SpillSpace space;
        private long freeBytes;

        public Room(SpillSpace space, long bytes) {
            this.space = space;
            freeBytes = bytes;
        }
    }

    private final Room room;
    private final List<PackedBatch> held = new ArrayList<>();
    private @Nullable SpillFile file;
    private long rows;

    public BatchStore(Room room) {
        this.room = room;
    }

    public void add(PackedBatch batch) {
        rows += batch.rows();
        if (file == null && batch.bytes() <= room.freeBytes) {
            room.freeBytes -= batch.bytes();
            held.add(batch);
        } else {
            file = file == null ? new SpillFile(room.space) : file;
            file.add(batch);
        }
    }

    public long rows() {
        return rows;
    }

    /** Closes the file until it is read, since a task can have very many. */
    public void seal() {
        if (file != null) {
            file.closeStreams();
        }
    }

    /** It ends any earlier iterator. */
    @Override
    public Iterator<PackedBatch> iterator() {
        Iterator<PackedBatch> first = held.iterator();
        Iterator<PackedBatch> second = file == null ? Collections.emptyIterator() : file.iterator();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return first.hasNext() || second.hasNext();
            }

            @Override
            public PackedBatch next() {
                return first.hasNext() ? first.next() : second.next();
            }
        };
    }

    @Override
    public void close() {
        held.forEach(batch -> room.freeBytes += batch.bytes());
        held.clear();
        if (file != null) {
            file.close();
            file = null;
        }
    }
}
