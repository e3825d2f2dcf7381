package dev.sparkwebgpu.bridge.spill;

import dev.sparkwebgpu.bridge.PackedBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds batches on the heap while there is room, and in a file from then on. All batches are added before any is read.
 */
public final class BatchStore implements Iterable<PackedBatch>, AutoCloseable {
    /** A heap budget that several stores share. */
    public static final class Room {
        private final SpillSpace space;
        private final long mostBytes;
        private final HeapHold hold;
        private long usedBytes;

        public Room(SpillSpace space, long mostBytes) {
            this.space = space;
            this.mostBytes = mostBytes;
            hold = space.newHold();
        }

        private boolean tryAdjust(long bytes) {
            boolean fits = usedBytes + bytes <= mostBytes && hold.resize(usedBytes + bytes);
            usedBytes += fits ? bytes : 0;
            return fits;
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
        if (file == null && room.tryAdjust(batch.bytes())) {
            held.add(batch);
        } else {
            file = file == null ? new SpillFile(room.space) : file;
            file.add(batch);
        }
    }

    public long rows() {
        return rows;
    }

    /** Closes the file's streams until the file is read, because a task can have very many stores. */
    public void seal() {
        if (file != null) {
            file.closeStreams();
        }
    }

    /** Starts reading from the first batch, and invalidates any earlier iterator. */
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
        room.tryAdjust(-held.stream().mapToLong(PackedBatch::bytes).sum());
        held.clear();
        if (file != null) {
            file.close();
            file = null;
        }
    }
}
