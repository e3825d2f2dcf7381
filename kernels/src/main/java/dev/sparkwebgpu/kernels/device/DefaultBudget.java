package dev.sparkwebgpu.kernels.device;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** How much memory a device's storage buffers may take if the user has set no limit. */
final class DefaultBudget {
    private static final long ASSUMED_MEMORY = 4L << 30;
    private static final long OF_OTHER_KINDS = 1L << 30;
    private static final long LEAST_SHARED = 256L << 20;
    private static final long MOST_SHARED = 4L << 30;

    private DefaultBudget() {}

    static long of(AdapterInfo adapter) {
        return switch (adapter.kind()) {
            // Half is left for the display, the driver and other processes.
            case DISCRETE -> VulkanMemory.of(adapter).orElse(ASSUMED_MEMORY) / 2;
            case INTEGRATED ->
                shared(
                        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                                .getTotalMemorySize(),
                        Runtime.getRuntime().maxMemory());
            case OTHER, SOFTWARE -> OF_OTHER_KINDS;
        };
    }

    /** An integrated GPU's buffers compete with the heap for the memory of the machine, or of its container. */
    static long shared(long hostBytes, long heapBytes) {
        return Math.max(LEAST_SHARED, Math.min((hostBytes - heapBytes) / 4, MOST_SHARED));
    }
}
