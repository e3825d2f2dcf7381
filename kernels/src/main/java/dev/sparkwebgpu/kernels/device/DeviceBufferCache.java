package dev.sparkwebgpu.kernels.device;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;

/**
 * Buffers that stay on the device between batches, within the memory budget. The least recently used leave first: to
 * make room for another, or for a batch that could not otherwise run.
 */
public final class DeviceBufferCache {
    private record Entry(Object description, Lease lease) {}

    private final Map<Object, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    // For each reservation that is waiting, the part of its budget that it does not need.
    private final Queue<Long> spareOfClaims = new PriorityQueue<>();
    // Three quarters of the latest reservation's budget. Batches always have the rest.
    private long mostBytes;
    private long bytes;

    DeviceBufferCache() {}

    /** What was kept under a key, if it is here now. It may leave at any time. */
    public synchronized Optional<Object> describe(Object key) {
        return Optional.ofNullable(entries.get(key)).map(Entry::description);
    }

    /**
     * Copies those of some buffers that are here to their targets, and returns their keys. The copies are submitted
     * before any buffer can leave, and the device has one queue, so they come before its next use.
     */
    public synchronized Set<Object> copyTo(Commands commands, Map<?, GpuBuffer> targets) {
        Set<Object> found = new HashSet<>();
        targets.forEach((key, target) -> {
            Entry entry = entries.get(key);
            if (entry != null) {
                commands.copy(entry.lease().buffer(0), target);
                found.add(key);
            }
        });
        commands.submit();
        return found;
    }

    /** Takes a buffer out of its lease, if there is room for it. The commands that fill it must have been submitted. */
    public synchronized void keep(Object key, Object description, GpuBuffer buffer) {
        // A batch that is waiting must be able to get its turn.
        long room = Math.min(mostBytes, Objects.requireNonNullElse(spareOfClaims.peek(), mostBytes));
        long size = buffer.lease().heldBytes(buffer);
        if (size <= room && !entries.containsKey(key)) {
            shrinkTo(room - size);
            entries.put(key, new Entry(description, buffer.lease().detach(buffer)));
            bytes += size;
        }
    }

    public synchronized List<Object> keys() {
        return List.copyOf(entries.keySet());
    }

    public synchronized void drop(Object key) {
        Entry entry = entries.remove(key);
        if (entry != null) {
            bytes -= entry.lease().heldBytes(entry.lease().buffer(0));
            entry.lease().close();
        }
    }

    public synchronized long bytes() {
        return bytes;
    }

    /** Keeps this much of the budget free of cached buffers, until {@link #withdraw}. */
    synchronized void claim(long claimed, long budget) {
        mostBytes = budget - budget / 4;
        spareOfClaims.add(budget - claimed);
        shrinkTo(Math.min(mostBytes, budget - claimed));
    }

    synchronized void withdraw(long claimed, long budget) {
        spareOfClaims.remove(budget - claimed);
    }

    synchronized void shrinkTo(long keptBytes) {
        while (bytes > keptBytes) {
            drop(entries.keySet().iterator().next());
        }
    }
}
