package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** What this machine has, how its device does in tests, and what to install if it has none. */
public record Checkup(boolean usable, List<Checkup.Finding> findings) {
    public record Finding(String item, String value) {}

    private static final int TRANSFER_BYTES = 32 << 20;
    private static final int ROUNDS = 5;

    /** {@code opener} throws {@link NoDeviceException} if there is no device. */
    public static Checkup of(Supplier<GpuDevice> opener) {
        List<Finding> found = new ArrayList<>();
        BiConsumer<String, Object> add = (item, value) -> found.add(new Finding(item, value.toString()));
        add.accept(
                "Platform",
                "%s on %s, Java %s"
                        .formatted(System.getProperty("os.name"), System.getProperty("os.arch"), Runtime.version()));
        boolean libraryLoads = false;
        try {
            Adapters.list().forEach(adapter -> add.accept("Adapter " + adapter.index(), adapter));
            libraryLoads = true;
            describe(opener.get(), add);
            add.accept("Verdict", "usable");
            return new Checkup(true, found);
        } catch (NoDeviceException | DoesNotFitException | WgpuException failure) {
            add.accept("Verdict", "jobs would run on the CPU: " + failure.getMessage());
            if (libraryLoads && Adapters.list().stream().allMatch(AdapterInfo::software)) {
                advice().forEach(line -> add.accept("To install", line));
            }
            return new Checkup(false, found);
        }
    }

    private static void describe(GpuDevice device, BiConsumer<String, Object> add) {
        add.accept("Device", device.info());
        add.accept("Memory budget", (device.memoryBudget() >> 20) + " MiB");
        for (Limit limit : Limit.values()) {
            add.accept(limit.webGpuName(), device.limits().get(limit));
        }
        add.accept("Features", device.features().isEmpty() ? "none" : String.join(", ", device.features()));
        add.accept("Self-test of 32-bit integers", "passed");
        for (Capability capability : Capability.values()) {
            add.accept(
                    "Self-test of " + capability,
                    device.lackOf(capability)
                            .map(cause -> "not passed, because " + cause + ". So " + capability.consequence())
                            .orElse("passed"));
            // Doubles are held in 64-bit integers, so the other tests did not run.
            if (!device.capabilities().contains(Capability.INT64)) {
                break;
            }
        }
        long bytes = Long.highestOneBit(Math.min(
                TRANSFER_BYTES, Math.min(device.memoryBudget(), device.limits().storageBytes())));
        ByteBuffer host = ByteBuffer.allocate((int) bytes);
        try (Lease lease = device.reserve("Measuring transfers", bytes);
                Commands commands = device.commands()) {
            add.accept("Upload", speed(bytes, commands, () -> {
                commands.write(lease.buffer(0), host);
                commands.readWord(lease.buffer(0), 0);
            }));
            add.accept("Read-back", speed(bytes, commands, () -> commands.read(lease.buffer(0), host)));
        }
    }

    /** The best of a few rounds, since the first also makes the staging buffers. */
    private static String speed(long bytes, Commands commands, Runnable transfer) {
        long best = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            transfer.run();
            commands.await();
            best = Math.min(best, System.nanoTime() - start);
        }
        return String.format(Locale.ROOT, "%.1f GB/s with one thread", (double) bytes / best);
    }

    private static List<String> advice() {
        String system = System.getProperty("os.name");
        if (system.startsWith("Mac")) {
            return List.of("nothing: macOS has Metal. A virtual machine or a container may have no GPU");
        }
        if (system.startsWith("Windows")) {
            return List.of("the current driver from the GPU's maker, with Vulkan or Direct3D 12");
        }
        return List.of(
                "the Vulkan loader: libvulkan1 on Debian and Ubuntu, vulkan-loader on Red Hat and Amazon Linux",
                "for AMD and Intel: mesa-vulkan-drivers, and access to /dev/dri/renderD*",
                "for NVIDIA: the driver with its graphics libraries, which compute-only packages leave out",
                "in an NVIDIA container: NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics",
                "to try the plugin with no GPU: mesa-vulkan-drivers, and spark.webgpu.adapter=software");
    }
}
