package dev.sparkwebgpu.runtime.env;

import dev.sparkwebgpu.kernels.device.Capability;
import dev.sparkwebgpu.kernels.device.DeviceOptions;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.wgpu.Futures;
import dev.sparkwebgpu.runtime.spark.TaskEnd;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The device of this process, opened on first use. A query with different device settings opens a second device, and
 * the first is closed once no task uses it. A lost device is closed too, and reopened after a pause.
 */
public final class Devices {
    private static final Logger LOG = LoggerFactory.getLogger(Devices.class);
    private static final int MOST_WARNINGS = 20;
    private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

    // Local mode has several devices open at once if Spark assigns different GPUs to its tasks.
    private static final Map<DeviceOptions, DeviceSlot> SLOTS = new HashMap<>();
    private static @Nullable DeviceOptions latest;

    private Devices() {}

    /** Starts to open a device, unless that was done before. */
    public static synchronized CompletableFuture<GpuDevice> opening(DeviceOptions options) {
        return slotOf(options).device();
    }

    /** The memory limit is not part of the key, because queries with different limits share one device. */
    private static synchronized DeviceSlot slotOf(DeviceOptions options) {
        return SLOTS.computeIfAbsent(options.withoutMemoryLimit(), DeviceSlot::new);
    }

    /** Whether the last attempt to open the device failed. Neither opens a device nor waits for one. */
    public static synchronized boolean failedToOpen(DeviceOptions options) {
        DeviceSlot slot = SLOTS.get(options.withoutMemoryLimit());
        return slot != null && slot.failedToOpen();
    }

    /**
     * Returns a usable device, or throws {@link NoDeviceException}. The device stays open until the calling task ends.
     */
    public static GpuDevice get(DeviceOptions options) {
        DeviceSlot slot = hold(options);
        TaskContext task = TaskContext.get();
        if (task != null) {
            TaskEnd.register(() -> release(slot));
        }
        try {
            GpuDevice device = Futures.join(deviceOf(slot));
            device.requireUsable();
            markLatest(options);
            return options.memoryLimit().isPresent()
                    ? device.withBudget(options.memoryLimit().getAsLong())
                    : device;
        } finally {
            if (task == null) {
                release(slot);
            }
        }
    }

    private static synchronized CompletableFuture<GpuDevice> deviceOf(DeviceSlot slot) {
        return slot.device();
    }

    private static synchronized DeviceSlot hold(DeviceOptions options) {
        DeviceSlot slot = slotOf(options);
        slot.hold();
        return slot;
    }

    private static synchronized void release(DeviceSlot slot) {
        slot.release();
        closeUnwanted();
    }

    private static synchronized void markLatest(DeviceOptions options) {
        latest = options;
        closeUnwanted();
    }

    private static synchronized void closeUnwanted() {
        SLOTS.forEach((options, slot) -> slot.closeIfUnwanted(latest != null && !options.hasSameSettings(latest)));
    }

    /** Returns a device that can run a program, or throws {@link NoDeviceException}. */
    public static GpuDevice get(DeviceOptions options, DeviceProgram program) {
        GpuDevice device = get(options);
        if (!program.runsWith(device.capabilities())) {
            throw new NoDeviceException(device.info().name() + " lacks " + Capability.INT64);
        }
        return device;
    }

    /**
     * Call this before moving work from a failed device to the CPU. Throws in strict mode, and otherwise logs each
     * distinct cause once.
     */
    public static void fallBack(Settings settings, RuntimeException cause) {
        if (settings.strict()) {
            throw new IllegalStateException(
                    "The GPU cannot be used, and " + Setting.STRICT.key() + " is true: " + cause.getMessage(), cause);
        }
        warn(String.valueOf(cause.getMessage()));
    }

    public static void warn(String cause) {
        if (REPORTED.size() < MOST_WARNINGS && REPORTED.add(cause)) {
            LOG.warn("spark-webgpu is running on the CPU: {}", cause);
        }
    }

    public static synchronized List<GpuDevice> open() {
        return SLOTS.values().stream().flatMap(slot -> slot.opened().stream()).toList();
    }

    /** The bytes of device memory that batches hold now, cached ones included. */
    public static long reservedBytes() {
        return total(GpuDevice::reservedBytes);
    }

    public static long total(ToLongFunction<GpuDevice> measure) {
        return open().stream().mapToLong(measure).sum();
    }

    public static synchronized void closeAll() {
        SLOTS.values().forEach(DeviceSlot::closeAndWait);
        SLOTS.clear();
        latest = null;
        REPORTED.clear();
    }
}
