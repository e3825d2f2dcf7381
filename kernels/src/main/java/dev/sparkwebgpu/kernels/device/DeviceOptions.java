package dev.sparkwebgpu.kernels.device;

import java.util.Map;
import java.util.OptionalLong;

/**
 * How to open a device.
 *
 * @param adapter what {@link Adapters#choose(String)} takes
 * @param memoryLimit the budget for storage buffers in bytes, or empty for one that suits the kind of adapter
 * @param loweredLimits upper bounds on the adapter's limits
 */
public record DeviceOptions(String adapter, OptionalLong memoryLimit, Map<Limit, Long> loweredLimits) {
    public DeviceOptions {
        loweredLimits = Map.copyOf(loweredLimits);
    }
}
