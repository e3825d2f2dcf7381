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
 * Buffers that stay on the device between batches, within the memory budget. The least recently used are evicted first,
 * to make room for another buffer or for a batch that could not otherwise run.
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

    /** The description kept under a key, if its buffer is cached now. The buffer may be evicted at any time. */
    public synchronized Optional<Object> describe(Object key) {
        return Optional.ofNullable(entries.get(key)).map(Entry::description);
    }

    /**
     * Copies each requested buffer that is still cached to its target. Returns the keys found.
     *
     * <p>A later eviction is safe: the copies are submitted first, and the device has one queue.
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

    /**
     * Moves a buffer from its lease into the cache, if there is room. The commands that fill it must have been
     * submitted.
     */
    public synchronized void keep(Object key, Object description, GpuBuffer buffer) {
        // Leave room for every waiting reservation, or its batch might never run.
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
