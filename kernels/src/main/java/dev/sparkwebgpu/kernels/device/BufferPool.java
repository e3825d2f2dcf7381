package dev.sparkwebgpu.kernels.device;

import static dev.sparkwebgpu.kernels.wgpu.WgpuLibrary.wgpu;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import dev.sparkwebgpu.kernels.wgpu.Descriptors;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * The pool of storage buffers. Each reservation names a budget, and leased and idle buffers together stay within it.
 * A buffer that has been idle for a while goes back to the driver, so that other processes can use the memory.
 */
final class BufferPool implements AutoCloseable {
    private static final long USAGE = Descriptors.STORAGE | Descriptors.COPY_SOURCE | Descriptors.COPY_TARGET;
    private static final long PAGE = 1024;
    private static final int MOST_OVERSIZE = 4;

    // Creating a large buffer takes milliseconds, so a buffer outlasts the pauses between a job's stages and queries.
    private static final Duration LONGEST_IDLE = Duration.ofSeconds(30);
    private static final Executor LATER =
            CompletableFuture.delayedExecutor(LONGEST_IDLE.toSeconds() / 2, TimeUnit.SECONDS);

    private record Idle(Allocation buffer, long sinceNanos) {}

    record Allocation(long handle, long size) {
        long charge() {
            return Sizes.roundUp(size, PAGE);
        }
    }

    private final NativeDevice device;
    // Reservations are served in turn, so that small ones do not starve a large one.
    private final Deque<Object> turns = new ArrayDeque<>();
    private final Deque<Idle> idle = new ArrayDeque<>();
    private final DeviceBufferCache cache = new DeviceBufferCache();
    private long reservedBytes;
    private long allocatedBytes;
    private boolean checksIdleLater;
    private boolean closed;

    BufferPool(NativeDevice device) {
        this.device = device;
    }

    DeviceBufferCache bufferCache() {
        return cache;
    }

    synchronized long reservedBytes() {
        return reservedBytes;
    }

    synchronized long allocatedBytes() {
        return allocatedBytes;
    }

    Lease reserve(String operation, long budget, long... sizes) {
        long total = 0;
        for (long size : sizes) {
            device.limits().require(operation, Limit.BUFFER_BYTES, size);
            total += chargeFor(size);
        }
        if (total > budget) {
            throw new DoesNotFitException(operation, "spark.webgpu.memory.limit", total, budget);
        }
        acquire(operation, total, budget);
        return lease(total, budget, sizes);
    }

    /** Takes only memory that no batch is likely to want: none while a reservation waits, and none of the budget's last quarter. */
    Optional<Lease> reserveSpare(long budget, long size) {
        long charge = chargeFor(size);
        synchronized (this) {
            if (!turns.isEmpty() || reservedBytes + charge > budget - budget / 4) {
                return Optional.empty();
            }
            reservedBytes += charge;
        }
        try {
            return Optional.of(lease(charge, budget, size));
        } catch (DoesNotFitException outOfMemory) {
            return Optional.empty();
        }
    }

    /** {@code total} has been added to the reserved bytes. */
    private Lease lease(long total, long budget, long... sizes) {
        Lease lease = new Lease(this);
        long unspent = total;
        try {
            for (long size : sizes) {
                Allocation allocation = takeOrMakeRoom(sizeClass(size), budget);
                unspent -= chargeFor(size);
                // A binding of size 0 aborts the process.
                lease.add(allocation, Sizes.roundUp(Math.max(size, 1), Integer.BYTES));
            }
        } catch (RuntimeException failure) {
            lease.close();
            release(unspent);
            throw failure;
        }
        return lease;
    }

    private void acquire(String operation, long bytes, long budget) {
        cache.claim(bytes, budget);
        try (Timings.Section ignored = Timings.nested(Timings.Phase.MEMORY_WAIT)) {
            awaitRoom(bytes, budget);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException(operation + " was interrupted while it waited for device memory");
        } finally {
            cache.withdraw(bytes, budget);
        }
    }

    private synchronized void awaitRoom(long bytes, long budget) throws InterruptedException {
        Object turn = new Object();
        turns.add(turn);
        try {
            while (!turn.equals(turns.peek()) || reservedBytes + bytes > budget) {
                Cancellation.check();
                wait(Cancellation.CHECK_MILLIS);
            }
            reservedBytes += bytes;
        } finally {
            turns.remove(turn);
            notifyAll();
        }
    }

    private synchronized void release(long bytes) {
        reservedBytes -= bytes;
        notifyAll();
    }

    private Allocation takeOrMakeRoom(long size, long budget) {
        try {
            return take(size, budget);
        } catch (DoesNotFitException outOfMemory) {
            // Another process may be using memory that the budget counts on, so free the cache.
            cache.shrinkTo(0);
            evictDownTo(0);
            device.processEvents();
            return take(size, budget);
        }
    }

    private long chargeFor(long size) {
        return Sizes.roundUp(sizeClass(size), PAGE);
    }

    private long sizeClass(long size) {
        return Math.min(
                Sizes.nextPowerOfTwo(Math.max(size, PAGE)), device.limits().get(Limit.BUFFER_BYTES));
    }

    private Allocation take(long size, long budget) {
        return takeIdleOrBook(size, budget).orElseGet(() -> create(size));
    }

    /** A buffer that is larger than was asked for adds the difference to the reserved bytes. */
    private synchronized Optional<Allocation> takeIdleOrBook(long size, long budget) {
        // Freeing and creating buffers stalls every submission inside the driver, so a full pool lends larger ones.
        boolean lendsLarger = allocatedBytes + size > budget && turns.isEmpty();
        long largest = lendsLarger ? Math.min(MOST_OVERSIZE * size, size + budget - budget / 8 - reservedBytes) : size;
        for (long wanted = size; wanted <= Math.max(size, largest); wanted *= 2) {
            for (Iterator<Idle> newestFirst = idle.descendingIterator(); newestFirst.hasNext(); ) {
                Allocation candidate = newestFirst.next().buffer();
                if (candidate.size() == wanted) {
                    newestFirst.remove();
                    reservedBytes += wanted - size;
                    evictDownTo(budget);
                    return Optional.of(candidate);
                }
            }
        }
        evictDownTo(budget - size);

        allocatedBytes += size;
        return Optional.empty();
    }

    /** Creating a buffer takes milliseconds, during which other tasks must be able to lease and return buffers. */
    private Allocation create(long size) {
        try {
            return new Allocation(device.call(owner -> Descriptors.createBuffer(owner, USAGE, size, false)), size);
        } catch (RuntimeException failure) {
            synchronized (this) {
                allocatedBytes -= size;
            }
            throw failure;
        }
    }

    synchronized void giveBack(Collection<Allocation> allocations) {
        allocations.forEach(allocation -> idle.add(new Idle(allocation, System.nanoTime())));
        release(allocations.stream().mapToLong(Allocation::charge).sum());
        if (closed) {
            evictDownTo(0);
        }
        checkIdleLater();
    }

    private synchronized void checkIdleLater() {
        if (!checksIdleLater && !idle.isEmpty()) {
            checksIdleLater = true;
            LATER.execute(() -> evictIdleFor(LONGEST_IDLE));
        }
    }

    synchronized void evictIdleFor(Duration time) {
        while (!idle.isEmpty() && System.nanoTime() - idle.getFirst().sinceNanos() >= time.toNanos()) {
            evictOldest();
        }
        checksIdleLater = false;
        checkIdleLater();
    }

    private synchronized void evictDownTo(long bytes) {
        while (allocatedBytes > bytes && !idle.isEmpty()) {
            evictOldest();
        }
    }

    private void evictOldest() {
        Allocation oldest = idle.removeFirst().buffer();
        allocatedBytes -= oldest.size();
        wgpu().wgpuBufferRelease(oldest.handle());
    }

    @Override
    public synchronized void close() {
        closed = true;
        evictDownTo(0);
    }
}
