package dev.sparkwebgpu.kernels.device;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How to open a device.
 *
 * @param adapter a value of {@code spark.webgpu.adapter}
 * @param address what Spark's {@code gpu} resource assigns, if anything
 * @param memoryLimit the budget for storage buffers in bytes, or empty for one that suits the kind of adapter
 * @param loweredLimits upper bounds on the adapter's limits
 * @param stagingBytes the most host memory that is kept for transfers
 * @param deadline the longest wait for the device to open, to compile a kernel or to answer
 */
public record DeviceOptions(
        String adapter,
        Optional<GpuAddress> address,
        OptionalLong memoryLimit,
        Map<Limit, Long> loweredLimits,
        Imitation imitation,
        long stagingBytes,
        Duration deadline) {
    public static final long MOST_STAGING_BYTES = 1L << 30;

    public DeviceOptions {
        loweredLimits = Map.copyOf(loweredLimits);
    }

    /** Options for use outside Spark. */
    public DeviceOptions(String adapter, OptionalLong memoryLimit, Map<Limit, Long> loweredLimits) {
        this(
                adapter,
                Optional.empty(),
                memoryLimit,
                loweredLimits,
                Imitation.NONE,
                MOST_STAGING_BYTES,
                Duration.ofMinutes(2));
    }

    public DeviceOptions withoutMemoryLimit() {
        return new DeviceOptions(
                adapter, address, OptionalLong.empty(), loweredLimits, imitation, stagingBytes, deadline);
    }

    public DeviceOptions imitating(Imitation other) {
        return new DeviceOptions(adapter, address, memoryLimit, loweredLimits, other, stagingBytes, deadline);
    }

    /** Whether a user has asked for the same device in both. The address is Spark's choice, and all limits share a device. */
    public boolean hasSameSettings(DeviceOptions other) {
        return adapter.equals(other.adapter)
                && loweredLimits.equals(other.loweredLimits)
                && imitation == other.imitation
                && deadline.equals(other.deadline);
    }
}
