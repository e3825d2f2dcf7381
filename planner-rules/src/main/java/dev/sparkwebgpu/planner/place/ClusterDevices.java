package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.kernels.wgpu.Futures;
import dev.sparkwebgpu.runtime.env.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkConf;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** What a cluster's executors have reported to the driver about their devices. */
public final class ClusterDevices {
    // The same time that Spark waits for a cluster's first executors.
    private static final Duration FIRST_REPORT_WAIT = Duration.ofSeconds(30);
    private static volatile @Nullable ClusterDevices current;

    private final String adapter;
    private final boolean hasGpuResource;
    private final CompletableFuture<Boolean> firstReport = new CompletableFuture<>();
    private final List<DeviceReport> usable = new ArrayList<>();
    private int unusable;
    private String cause = "no executor has reported a GPU yet";

    /** {@code hasGpuResource} says whether Spark gives each executor a {@code gpu} resource. */
    private ClusterDevices(String adapter, boolean hasGpuResource) {
        this.adapter = adapter;
        this.hasGpuResource = hasGpuResource;
    }

    /** Starts to collect the reports of a new context's executors. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static ClusterDevices expect(SparkConf conf) {
        ClusterDevices devices =
                new ClusterDevices(Settings.of(conf).adapter(), conf.contains("spark.executor.resource.gpu.amount"));
        boolean startsEmpty =
                Utils.isDynamicAllocationEnabled(conf) && Utils.getDynamicAllocationInitialExecutors(conf) == 0;
        devices.firstReport.completeOnTimeout(
                false, devices.hasGpuResource || startsEmpty ? 0 : FIRST_REPORT_WAIT.toSeconds(), TimeUnit.SECONDS);
        current = devices;
        return devices;
    }

    public static void forget() {
        current = null;
    }

    /** Takes a {@link DeviceReport}, or the reason why an executor has no device. */
    public synchronized void hear(Object report) {
        if (report instanceof DeviceReport device) {
            usable.add(device);
            usable.sort(DeviceReport.BY_ABILITY);
        } else {
            unusable++;
            cause = report.toString();
        }
        firstReport.complete(true);
    }

    /**
     * Returns the reason not to plan GPU stages, if most executors lack this adapter. Returns empty if they have it, or
     * if they have not been asked about this adapter.
     *
     * @param waits whether to wait for the first report. If none comes, the adapter counts as absent, unless executors
     *     have a {@code gpu} resource
     */
    public static Optional<String> absence(String adapter, boolean waits) {
        ClusterDevices devices = current;
        if (devices == null || !devices.adapter.equals(adapter)) {
            return Optional.empty();
        }
        if (waits) {
            Futures.join(devices.firstReport);
        }
        synchronized (devices) {
            boolean absent = devices.usable.size() + devices.unusable == 0
                    ? waits && !devices.hasGpuResource
                    : devices.unusable > devices.usable.size();
            return absent ? Optional.of(devices.cause) : Optional.empty();
        }
    }

    /** A device that most executors' devices at least equal, by the reports so far. The others replay what they cannot run. */
    static DeviceReport typical(String adapter) {
        ClusterDevices devices = current;
        if (devices == null || !devices.adapter.equals(adapter)) {
            return DeviceReport.ASSUMED;
        }
        synchronized (devices) {
            return devices.usable.isEmpty()
                    ? DeviceReport.ASSUMED
                    : devices.usable.get((devices.usable.size() - 1) / 2);
        }
    }
}
