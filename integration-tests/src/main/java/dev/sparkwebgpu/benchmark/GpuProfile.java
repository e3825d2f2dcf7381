package dev.sparkwebgpu.benchmark;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.QueueProfile.Use;
import dev.sparkwebgpu.runtime.env.Devices;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** What the devices of this process spend on each kernel and kind of copy, from now until {@link #finish}. */
final class GpuProfile {
    private static final int MOST_LISTED = 8;

    private final List<GpuDevice> devices =
            Devices.open().stream().filter(device -> device.profile().start()).toList();

    String finish() {
        if (devices.isEmpty()) {
            return "No open device has timestamps.";
        }
        Map<String, Use> uses = new HashMap<>();
        devices.forEach(device -> device.profile().stop().forEach((name, use) -> uses.merge(name, use, Use::plus)));
        return String.format(
                Locale.ROOT,
                "The GPU was busy for %.3f s. %s",
                uses.values().stream().mapToDouble(Use::seconds).sum(),
                uses.entrySet().stream()
                        .sorted(Comparator.comparingDouble(
                                entry -> -entry.getValue().seconds()))
                        .limit(MOST_LISTED)
                        .map(entry -> describe(entry.getKey(), entry.getValue()))
                        .collect(Collectors.joining(", ")));
    }

    private static String describe(String name, Use use) {
        return String.format(Locale.ROOT, "%s %.3f s", name, use.seconds())
                + (use.bytes() == 0 ? "" : String.format(Locale.ROOT, " (%.2f GB)", use.bytes() / 1e9));
    }
}
