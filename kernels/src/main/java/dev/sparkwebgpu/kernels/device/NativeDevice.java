package dev.sparkwebgpu.kernels.device;

import static dev.sparkwebgpu.kernels.wgpu.WgpuLibrary.wgpu;
import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.wgpu.CallScope;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import dev.sparkwebgpu.kernels.wgpu.Descriptors;
import dev.sparkwebgpu.kernels.wgpu.Futures;
import dev.sparkwebgpu.kernels.wgpu.NativeStruct;
import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** The native device and its queue: opening, waiting, and the rules for a device that is lost or closed. */
final class NativeDevice implements AutoCloseable {
    static final String INT64 = "shader-int64";
    static final String FLOAT64 = "shader-f64";

    private static final int SHADER_F16 = 0xA;
    private static final int SHADER_F64 = 0x3001D;
    private static final int SHADER_INT64 = 0x30026;
    private static final Map<Integer, String> FEATURES =
            Map.of(SHADER_F16, "shader-f16", SHADER_F64, FLOAT64, SHADER_INT64, INT64);
    // Timestamps, and writing them between the commands of an encoder and of a pass.
    private static final List<Integer> TIMESTAMPS = List.of(0x3, 0x30024, 0x30025);
    private static final int SUCCESS = 1;
    private static final long LONGEST_PAUSE_NANOS = 500_000;

    private final long instance;
    private final long device;
    private final long queue;
    private final DeviceLimits limits;
    private final List<Integer> features;
    private final boolean hasTimestamps;
    private final Duration deadline;
    private final CompletableFuture<Long> loss = new CompletableFuture<>();
    private final ReentrantReadWriteLock use = new ReentrantReadWriteLock();
    private final Lock polling = new ReentrantLock();
    private final AtomicLong submissions = new AtomicLong();
    private volatile boolean closed;

    NativeDevice(AdapterInfo info, DeviceOptions options) {
        deadline = options.deadline();
        Set<Integer> hidden =
                switch (options.imitation()) {
                    case NONE, INEXACT_DIVISION, INTEGRATED, DIRTY_MEMORY -> Set.of();
                    case NO_DOUBLES -> Set.of(SHADER_F64);
                    case NO_64_BITS -> Set.of(SHADER_F64, SHADER_INT64);
                };
        Adapters.Found found = Adapters.find();
        long adapter = found.handles().get(info.index());
        instance = found.instance();
        features = FEATURES.keySet().stream()
                .sorted()
                .filter(feature -> !hidden.contains(feature) && wgpu().wgpuAdapterHasFeature(adapter, feature) != 0)
                .toList();
        hasTimestamps = TIMESTAMPS.stream().allMatch(feature -> wgpu().wgpuAdapterHasFeature(adapter, feature) != 0);
        try (CallScope scope = new CallScope()) {
            // A device gets WebGPU's defaults unless the adapter's own limits are passed back.
            NativeStruct struct = scope.struct(Descriptors.LIMITS_BYTES);
            if (wgpu().wgpuAdapterGetLimits(adapter, struct.address()) != SUCCESS) {
                for (int offset = Long.BYTES; offset < Descriptors.LIMITS_BYTES; offset += Integer.BYTES) {
                    struct.putInt(offset, -1);
                }
            }
            Map<Limit, Long> reported = new EnumMap<>(Limit.class);
            for (Limit limit : Limit.values()) {
                reported.put(limit, limit.read(struct));
            }
            limits = new DeviceLimits(reported, options.loweredLimits());
            for (Limit limit : Limit.values()) {
                limit.write(struct, limits.get(limit));
            }
            List<Integer> requested = new ArrayList<>(features);
            requested.addAll(hasTimestamps ? TIMESTAMPS : List.of());
            device = Descriptors.createDevice(scope, adapter, requested, struct, loss);
        }
        queue = wgpu().wgpuDeviceGetQueue(device);
    }

    DeviceLimits limits() {
        return limits;
    }

    Duration deadline() {
        return deadline;
    }

    List<String> features() {
        return features.stream().map(FEATURES::get).toList();
    }

    /** The length of a tick of the queue's clock, if the device has timestamps. */
    OptionalDouble nanosPerTick() {
        return hasTimestamps
                ? OptionalDouble.of(call(owner -> wgpu().wgpuQueueGetTimestampPeriod(queue)))
                : OptionalDouble.empty();
    }

    static boolean offersInt64(long adapter) {
        return wgpu().wgpuAdapterHasFeature(adapter, SHADER_INT64) != 0;
    }

    /**
     * Calls wgpu with the device's handle, unless the device is lost or closed. The device is not released during the
     * call.
     */
    <T> T call(LongFunction<T> action) {
        use.readLock().lock();
        try {
            requireUsable();
            return action.apply(device);
        } catch (WgpuException failure) {
            // The callback for a loss comes only with the next poll, which destroys the buffers that others are using.
            if (failure.isDeviceLoss()) {
                loss.completeExceptionally(failure);
            }
            requireUsable();
            throw failure.isOutOfMemory() ? new DoesNotFitException(failure) : failure;
        } finally {
            use.readLock().unlock();
        }
    }

    /**
     * Submits what {@code commands} encodes. Errors are checked first, since one in a submission aborts the process.
     */
    void submit(Consumer<Encoder> commands) {
        call(owner -> {
            try (CallScope scope = new CallScope()) {
                Encoder encoder = new Encoder(scope, owner);
                commands.accept(encoder);
                submit(scope, encoder.outsidePass());
                return this;
            }
        });
    }

    private void submit(CallScope scope, long encoder) {
        long commands = scope.temporary(
                "Recording commands", wgpu().wgpuCommandEncoderFinish(encoder, 0), wgpu()::wgpuCommandBufferRelease);
        requireUsable();
        wgpu().wgpuQueueSubmit(queue, 1, scope.struct(8).putLong(0, commands).address());
        submissions.incrementAndGet();
    }

    long submissions() {
        return submissions.get();
    }

    /** Lets wgpu run the callbacks that are due. Unlike polling the device, this survives a loss and blocks nobody. */
    void processEvents() {
        if (!loss.isCompletedExceptionally() && polling.tryLock()) {
            try {
                wgpu().wgpuInstanceProcessEvents(instance);
            } finally {
                polling.unlock();
            }
        }
    }

    /** Waits for a callback. A lost device fires none, so past the deadline the device counts as lost. */
    void await(CompletableFuture<?> done) {
        long start = System.nanoTime();
        processEvents();
        while (!done.isDone() && !Thread.currentThread().isInterrupted()) {
            long waited = System.nanoTime() - start;
            if (waited > deadline.toNanos()) {
                markLost("it gave no answer for " + deadline.toMillis() + " ms");
            }
            requireNotLost();
            Cancellation.check();
            LockSupport.parkNanos(Math.min(waited / 8, LONGEST_PAUSE_NANOS));
            processEvents();
        }
        Futures.join(done);
    }

    private void markLost(String cause) {
        loss.completeExceptionally(new WgpuException(cause));
    }

    boolean isLost() {
        return loss.isCompletedExceptionally();
    }

    void requireUsable() {
        requireNotLost();
        if (closed) {
            throw new NoDeviceException("the device is closed");
        }
    }

    private void requireNotLost() {
        try {
            loss.getNow(0L);
        } catch (CompletionException lost) {
            throw new NoDeviceException(
                    "the device was lost: " + requireNonNull(lost.getCause()).getMessage());
        }
    }

    /** Waits for calls in progress, then releases the device, which waits for its queue to drain. */
    @Override
    public void close() {
        closed = true;
        if (isLost()) {
            Adapters.forget(instance);
        }
        // Releasing a lost device aborts the process, and a call that hangs in the driver never gives up its lock.
        if (!loss.isDone() && callsHaveEnded() && loss.complete(0L)) {
            wgpu().wgpuQueueRelease(queue);
            wgpu().wgpuDeviceRelease(device);
        }
    }

    private boolean callsHaveEnded() {
        try {
            boolean ended = use.writeLock().tryLock(deadline.toMillis(), TimeUnit.MILLISECONDS);
            if (ended) {
                use.writeLock().unlock();
            }
            return ended;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
