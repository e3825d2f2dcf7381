package dev.sparkwebgpu.planner;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.device.DeviceOptions;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The devices of this process: one for each choice of adapter, budget and limits, opened when first asked for. */
public final class Devices {
    private static final Logger LOG = LoggerFactory.getLogger(Devices.class);
    private static final int MOST_WARNINGS = 20;

    private static final Map<DeviceOptions, GpuDevice> OPEN = new HashMap<>();
    private static final Map<DeviceOptions, String> FAILED = new HashMap<>();
    private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

    private Devices() {}

    /** Returns a usable device, or throws {@link NoDeviceException}. A device that failed to open is not tried again. */
    public static synchronized GpuDevice get(DeviceOptions options) {
        if (!OPEN.containsKey(options) && !FAILED.containsKey(options)) {
            try {
                GpuDevice opened = GpuDevice.open(options);
                OPEN.put(options, opened);
                LOG.info("Using {}, which has {}; {}", opened.info(), opened.capabilities(), opened.limits());
            } catch (NoDeviceException failure) {
                FAILED.put(options, String.valueOf(failure.getMessage()));
            }
        }
        GpuDevice device = OPEN.get(options);
        if (device == null) {
            throw new NoDeviceException(requireNonNull(FAILED.get(options)));
        }
        device.requireUsable();
        return device;
    }

    /** Returns a device that can run a program, or throws {@link NoDeviceException}. */
    public static GpuDevice get(DeviceOptions options, DeviceProgram program) {
        GpuDevice device = get(options);
        program.missingCapability(device.capabilities()).ifPresent(missing -> {
            throw new NoDeviceException(device.info().name() + " lacks " + missing);
        });
        return device;
    }

    /** Allows work to go to the CPU because the device failed it: logs each cause once, or throws if that is forbidden. */
    public static void fallBack(Settings settings, RuntimeException cause) {
        if (settings.strict()) {
            throw new IllegalStateException(
                    "The GPU cannot be used, and " + Setting.STRICT.key() + " is true: " + cause.getMessage(), cause);
        }
        if (REPORTED.size() < MOST_WARNINGS && REPORTED.add(String.valueOf(cause.getMessage()))) {
            LOG.warn("spark-webgpu is running on the CPU: {}", cause.getMessage());
        }
    }

    public static synchronized List<GpuDevice> open() {
        return List.copyOf(OPEN.values());
    }

    /** The bytes of device memory that batches hold now, cached ones included. */
    public static synchronized long reservedBytes() {
        return OPEN.values().stream().mapToLong(GpuDevice::reservedBytes).sum();
    }

    public static synchronized void closeAll() {
        OPEN.values().forEach(GpuDevice::close);
        OPEN.clear();
        FAILED.clear();
        REPORTED.clear();
    }
}
