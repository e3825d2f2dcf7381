package dev.sparkwebgpu.kernels;

import dev.sparkwebgpu.kernels.device.AdapterInfo;
import dev.sparkwebgpu.kernels.device.Adapters;
import dev.sparkwebgpu.kernels.device.DeviceOptions;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Limit;
import java.util.Map;
import java.util.OptionalLong;

/** The device that tests run on: a hardware GPU where there is one, else a software adapter. */
public final class TestDevices {
    private static GpuDevice shared;

    private TestDevices() {}

    /** The value of {@code spark.webgpu.adapter} for this machine. */
    public static String adapter() {
        return Adapters.list().stream().allMatch(AdapterInfo::software) ? Adapters.SOFTWARE : Adapters.AUTO;
    }

    /** A device with the adapter's own limits. Do not close it. */
    public static synchronized GpuDevice shared() {
        if (shared == null) {
            shared = open(Map.of());
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    public static DeviceOptions options() {
        return new DeviceOptions(adapter(), OptionalLong.empty(), Map.of());
    }

    public static GpuDevice open(Map<Limit, Long> loweredLimits) {
        return GpuDevice.open(new DeviceOptions(adapter(), OptionalLong.empty(), loweredLimits));
    }

    public static GpuDevice openWithBudget(long bytes) {
        return GpuDevice.open(new DeviceOptions(adapter(), OptionalLong.of(bytes), Map.of()));
    }
}
