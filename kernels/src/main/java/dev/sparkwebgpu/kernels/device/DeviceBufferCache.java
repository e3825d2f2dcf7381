package dev.sparkwebgpu.kernels.device;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Buffers that stay on the device between batches, within the memory budget. The least recently used are evicted first,
 * to make room for another buffer or for a batch that could not otherwise run.
 */
public final class DeviceBufferCache {
    /** Describes a buffer that has the only copy of its contents. */
    public interface Irreplaceable {
        /** Saves the contents before an eviction, on the evicting thread. Must not throw, or use the cache. */
        void rescue(GpuBuffer buffer);
    }

    private static final class Entry {
        final Object description;
        final Lease lease;
        // The cache itself, and each call of read that is in progress.
        private final AtomicInteger users = new AtomicInteger(1);

        Entry(Object description, Lease lease) {
            this.description = description;
            this.lease = lease;
        }

        void retain() {
            users.incrementAndGet();
        }

        void release() {
            if (users.decrementAndGet() == 0) {
                lease.close();
            }
        }
    }

    private final Map<Object, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    // For each reservation that is waiting, the part of its budget that it does not need.
    private final Queue<Long> spareOfClaims = new PriorityQueue<>();
    // Three quarters of the latest reservation's budget. Batches always have the rest.
    private long mostBytes;
    private long bytes;

    DeviceBufferCache() {}

    /** The description kept under a key, if its buffer is cached now. The buffer may be evicted at any time. */
    public synchronized Optional<Object> describe(Object key) {
        return Optional.ofNullable(entries.get(key)).map(entry -> entry.description);
    }

    /**
     * Copies each requested buffer that is still cached to its target. Returns the keys found.
     *
     * <p>A later eviction is safe: the copies are submitted first, and the device has one queue.
     */
    public Set<Object> copyTo(Commands commands, Map<?, GpuBuffer> targets) {
        return read(targets.keySet(), found -> {
            found.forEach((key, buffer) -> commands.copy(buffer, requireNonNull(targets.get(key))));
            commands.submit();
        });
    }

    /**
     * Lends the requested buffers that are still cached, and returns their keys. The reader must submit its commands. It runs
     * without the cache's lock, which every reservation needs.
     */
    public Set<Object> read(Collection<?> keys, Consumer<Map<Object, GpuBuffer>> reader) {
        Map<Object, Entry> found = new HashMap<>();
        synchronized (this) {
            keys.forEach(key -> found.computeIfAbsent(key, entries::get));
            found.values().forEach(Entry::retain);
        }
        try {
            Map<Object, GpuBuffer> buffers = new HashMap<>();
            found.forEach((key, entry) -> buffers.put(key, entry.lease.buffer(0)));
            reader.accept(buffers);
            return found.keySet();
        } finally {
            found.values().forEach(Entry::release);
        }
    }

    /**
     * Moves a buffer from its lease into the cache, and returns whether there was room. The commands that fill it must have been
     * submitted.
     */
    public synchronized boolean keep(Object key, Object description, GpuBuffer buffer) {
        // Leave room for every waiting reservation, or its batch might never run.
        long room = Math.min(mostBytes, Objects.requireNonNullElse(spareOfClaims.peek(), mostBytes));
        long size = buffer.lease().heldBytes(buffer);
        if (size > room || entries.containsKey(key)) {
            return false;
        }
        shrinkTo(room - size);
        entries.put(key, new Entry(description, buffer.lease().detach(buffer)));
        bytes += size;
        return true;
    }

    public synchronized List<Object> keys() {
        return List.copyOf(entries.keySet());
    }

    public synchronized void drop(Object key) {
        Entry entry = entries.remove(key);
        if (entry != null) {
            bytes -= entry.lease.heldBytes(entry.lease.buffer(0));
            entry.release();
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
            Map.Entry<Object, Entry> oldest = entries.entrySet().iterator().next();
            if (oldest.getValue().description instanceof Irreplaceable contents) {
                contents.rescue(oldest.getValue().lease.buffer(0));
            }
            drop(oldest.getKey());
        }
    }
}
