package dev.sparkwebgpu.bridge.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HeldBatch;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.bridge.spill.HeapHold;
import dev.sparkwebgpu.bridge.spill.SpillSpace;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.op.sort.Parts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one partition. Their states are kept on the host, and the device merges the states whenever enough have
 * arrived. If the merged groups still outgrow the table, it is either flushed or split by key into parts, which wait
 * on the heap or in files and are merged a few at a time.
 *
 * <p>No states are lost when a method throws {@link DeviceFailure}: {@link #unmerged} returns every state that was
 * added and not yet returned.
 */
public final class GroupTable implements AutoCloseable {
    // Each round splits the groups 16 ways, so only states that are too large to merge at all reach this many rounds.
    private static final int MOST_ROUNDS = 8;

    /** Groups that were taken out of the table, in batches that the taker closes. */
    public sealed interface Groups {}

    public record States(HostBatch batch) implements Groups {}

    /** Groups that the {@link Finisher} has taken. */
    public record Finished() implements Groups {}

    /** Merges states for the last time, and computes the aggregate's output from them. */
    public interface Finisher {
        /**
         * Returns false if that takes separate steps.
         *
         * @param areAll whether the table holds no other states
         */
        boolean finish(List<PackedBatch> states, boolean areAll);
    }

    private final class Part {
        final BatchStore states = new BatchStore(roomOfParts);
        long deviceBytes;
    }

    private final StateMerger merger;
    private final BatchStore.Room roomOfParts;
    private final SpillSpace space;
    private final long mostBytes;
    private final boolean mayFlush;
    private final int round;
    private final HeapHold heap;
    // The first batch stays unpacked until a second arrives, because it is often the only one, or is flushed at once.
    private @Nullable HostBatch firstBatch;
    private List<PackedBatch> held = new ArrayList<>();
    private long heldBytes;
    private final List<Part> parts = new ArrayList<>();
    private @Nullable GroupTable part;

    /**
     * @param mostBytes the most states to merge at once, by their size on the device
     * @param heapOfParts the most bytes of parts that stay on the heap
     * @param mayFlush whether the table may return the same key more than once
     */
    public GroupTable(StateMerger merger, SpillSpace space, long mostBytes, long heapOfParts, boolean mayFlush) {
        this(merger, space, mostBytes, new BatchStore.Room(space, heapOfParts), mayFlush, 0);
    }

    private GroupTable(
            StateMerger merger,
            SpillSpace space,
            long mostBytes,
            BatchStore.Room roomOfParts,
            boolean mayFlush,
            int round) {
        this.roomOfParts = roomOfParts;
        this.merger = merger;
        this.space = space;
        this.mostBytes = mostBytes;
        this.mayFlush = mayFlush;
        this.round = round;
        heap = space.newHold();
    }

    /**
     * Adds a batch of states with distinct keys. Returns false, and adds nothing, if the table must be emptied first.
     *
     * @param keysSeldomRepeat whether merging is likely to cost more than it frees
     */
    public boolean add(HostBatch states, boolean keysSeldomRepeat) {
        if (firstBatch == null && held.isEmpty() && parts.isEmpty()) {
            firstBatch = merger.share(states);
            return true;
        }
        return storeFirstBatch(keysSeldomRepeat) && add(states);
    }

    /** The same for many states that are still on the device, which splits and packs them for the host. */
    public boolean add(HeldBatch states, boolean keysSeldomRepeat) {
        if (!storeFirstBatch(keysSeldomRepeat)) {
            return false;
        }
        long bytes = merger.deviceBytes(states.bytes(), states.rows());
        splitIfSureToOutgrow(bytes);
        if (!makeRoom(bytes)) {
            return false;
        }
        merger.split(states.lent(), round, parts.isEmpty() ? (piece, number) -> hold(piece) : this::addToPart);
        return true;
    }

    /** Whether a first batch of this size would be flushed as it is. */
    public boolean flushesAtOnce(long bytes, int rows, boolean keysSeldomRepeat) {
        return mayFlush && (keysSeldomRepeat || merger.deviceBytes(bytes, rows) > mostBytes / 2);
    }

    private boolean storeFirstBatch(boolean keysSeldomRepeat) {
        if (firstBatch != null) {
            if (flushesAtOnce(firstBatch.load().bytes(), firstBatch.rows(), keysSeldomRepeat)) {
                return false;
            }
            add(firstBatch);
            takeFirstBatch().close();
        }
        return true;
    }

    private boolean add(HostBatch states) {
        splitIfSureToOutgrow(merger.deviceBytes(states));
        if (parts.isEmpty()) {
            return add(PackedBatch.of(states));
        }
        merger.split(states, round, this::addToPart);
        return true;
    }

    /** No merge can make the keys of one batch fewer. */
    private void splitIfSureToOutgrow(long bytesOfBatch) {
        if (!mayFlush && parts.isEmpty() && bytesOfBatch > mostBytes / 2) {
            split();
        }
    }

    private HostBatch takeFirstBatch() {
        HostBatch states = requireNonNull(firstBatch);
        firstBatch = null;
        return states;
    }

    private boolean add(PackedBatch states) {
        if (!makeRoom(merger.deviceBytes(states))) {
            return false;
        }
        if (parts.isEmpty()) {
            hold(states);
        } else {
            spill(states);
        }
        return true;
    }

    /** Returns false if the table must be flushed. */
    private boolean makeRoom(long bytes) {
        long room = !parts.isEmpty() || heap.resize(Math.min(heldBytes + bytes, mostBytes)) ? mostBytes : mostBytes / 8;
        if (parts.isEmpty() && !held.isEmpty() && heldBytes + bytes > room) {
            merge();
            // Flush or split if the merge freed little, because merging again soon would cost more than it frees.
            if (heldBytes > room / 2 || heldBytes + bytes > 2 * room) {
                if (mayFlush) {
                    return false;
                }
                split();
            }
        }
        return true;
    }

    private void hold(PackedBatch states) {
        held.add(states);
        heldBytes += merger.deviceBytes(states);
    }

    private void merge() {
        if (held.size() > 1) {
            hold(merger.packAll(merger.merge(held)));
        }
    }

    private void hold(List<PackedBatch> states) {
        held = states;
        heldBytes = held.stream().mapToLong(merger::deviceBytes).sum();
    }

    private void split() {
        if (round == MOST_ROUNDS) {
            throw new DeviceFailure(
                    new DoesNotFitException("Merging one group", "a table's size in bytes", heldBytes, mostBytes));
        }
        Stream.generate(Part::new).limit(Parts.COUNT).forEach(parts::add);
        while (!held.isEmpty()) {
            spill(held.get(0));
            held.remove(0);
        }
        heldBytes = 0;
        heap.resize(0);
    }

    private void spill(PackedBatch states) {
        merger.split(states, round, this::addToPart);
    }

    private void addToPart(PackedBatch states, int number) {
        parts.get(number).states.add(states);
        parts.get(number).deviceBytes += merger.deviceBytes(states);
    }

    /** Takes out some groups. Returns null once the table is empty. */
    public @Nullable Groups takeMerged(Finisher finisher) {
        if (firstBatch != null) {
            return new States(takeFirstBatch());
        }
        if (held.size() > 1) {
            if (finisher.finish(held, round == 0 && parts.isEmpty())) {
                hold(new ArrayList<>());
                return new Finished();
            }
            List<HostBatch> merged = merger.merge(held);
            if (merged.size() == 1) {
                hold(new ArrayList<>());
                return new States(merged.get(0));
            }
            hold(merger.packAll(merged));
        }
        if (held.size() > 1 && !mayFlush) {
            split();
        }
        if (!held.isEmpty()) {
            heldBytes -= merger.deviceBytes(held.get(0));
            return new States(merger.unpack(held.remove(0)));
        }
        while (part != null || !parts.isEmpty()) {
            part = part == null ? readParts() : part;
            Groups merged = part.takeMerged(finisher);
            if (merged != null) {
                return merged;
            }
            part.close();
            part = null;
        }
        return null;
    }

    /**
     * Takes as many parts as one merge should hold. If those prove too many and are split again, their parts are taken one at a
     * time, since putting them together again would undo each split.
     */
    private GroupTable readParts() {
        int count = 1;
        for (long bytes = parts.get(0).deviceBytes;
                round == 0 && count < parts.size() && bytes + parts.get(count).deviceBytes <= mostBytes;
                count++) {
            bytes += parts.get(count).deviceBytes;
        }
        List<Part> taken = parts.subList(0, count);
        GroupTable table = new GroupTable(merger, space, mostBytes, roomOfParts, false, round + 1);
        try {
            taken.forEach(next -> next.states.forEach(table::add));
        } catch (RuntimeException failure) {
            table.close();
            throw failure;
        }
        taken.forEach(next -> next.states.close());
        taken.clear();
        return table;
    }

    /**
     * Returns all remaining states without using the device. The states of each key are in the order in which they were
     * added. The caller closes each batch.
     */
    public Iterator<HostBatch> unmerged() {
        if (firstBatch != null) {
            return List.of(takeFirstBatch()).iterator();
        }
        Deque<Iterable<PackedBatch>> sources = new ArrayDeque<>();
        // Parts come first, because the states that an interrupted split left in memory are newer than those it wrote.
        for (GroupTable table = this; table != null; table = table.part) {
            table.parts.forEach(next -> sources.add(next.states));
            sources.add(table.held);
        }
        return new Iterator<>() {
            private Iterator<PackedBatch> source = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                while (!source.hasNext() && !sources.isEmpty()) {
                    source = sources.removeFirst().iterator();
                }
                return source.hasNext();
            }

            @Override
            public HostBatch next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return merger.unpack(source.next());
            }
        };
    }

    @Override
    public void close() {
        if (firstBatch != null) {
            takeFirstBatch().close();
        }
        parts.forEach(next -> next.states.close());
        parts.clear();
        held.clear();
        heap.resize(0);
        if (part != null) {
            part.close();
        }
    }
}
