package dev.sparkwebgpu.runtime.env;

import dev.sparkwebgpu.bridge.ArrowMemory;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import java.util.Map;
import java.util.function.LongSupplier;

/** Gauges of the bytes that this process holds outside its heap, by the names that Spark's metric sinks show. */
public final class MemoryGauges {
    public static final Map<String, LongSupplier> ALL = Map.of(
            "deviceBytes",
            () -> Devices.total(GpuDevice::allocatedBytes),
            "deviceBytesInUse",
            Devices::reservedBytes,
            "stagingBytes",
            () -> Devices.total(GpuDevice::stagingBytes),
            "arrowBytes",
            ArrowMemory::bytes);

    private MemoryGauges() {}
}
