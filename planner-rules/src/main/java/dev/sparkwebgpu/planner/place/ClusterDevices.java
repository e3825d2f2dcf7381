package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.kernels.wgpu.Futures;
import dev.sparkwebgpu.runtime.env.Settings;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkConf;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** What a cluster's executors have told the driver of their devices. */
public final class ClusterDevices {
    /** An executor's report, unless that is the reason for which it has no device. */
    public static final String USABLE = "";

    // As long as Spark itself waits for a cluster's first executors.
    private static final Duration FIRST_REPORT = Duration.ofSeconds(30);
    private static volatile @Nullable ClusterDevices current;

    private final String adapter;
    private final boolean promised;
    private final CompletableFuture<Boolean> heard = new CompletableFuture<>();
    private int usable;
    private int unusable;
    private String cause = "no executor has reported a GPU yet";

    /** {@code promised} is whether Spark gives each executor a {@code gpu} resource. */
    private ClusterDevices(String adapter, boolean promised) {
        this.adapter = adapter;
        this.promised = promised;
    }

    /** Begins to expect reports from the executors of a new context. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static ClusterDevices expect(SparkConf conf) {
        ClusterDevices devices =
                new ClusterDevices(Settings.of(conf).adapter(), conf.contains("spark.executor.resource.gpu.amount"));
        boolean startsEmpty =
                Utils.isDynamicAllocationEnabled(conf) && Utils.getDynamicAllocationInitialExecutors(conf) == 0;
        devices.heard.completeOnTimeout(
                false, devices.promised || startsEmpty ? 0 : FIRST_REPORT.toSeconds(), TimeUnit.SECONDS);
        current = devices;
        return devices;
    }

    public static void forget() {
        current = null;
    }

    public synchronized void hear(String report) {
        if (report.equals(USABLE)) {
            usable++;
        } else {
            unusable++;
            cause = report;
        }
        heard.complete(true);
    }

    /**
     * Says why stages should not be planned, if most executors lack this adapter. Empty also if they were not asked.
     *
     * @param waits whether to wait for a first report, and to take none for a no
     */
    public static Optional<String> absence(String adapter, boolean waits) {
        ClusterDevices devices = current;
        if (devices == null || !devices.adapter.equals(adapter)) {
            return Optional.empty();
        }
        if (waits) {
            Futures.join(devices.heard);
        }
        synchronized (devices) {
            boolean absent = devices.usable + devices.unusable == 0
                    ? waits && !devices.promised
                    : devices.unusable > devices.usable;
            return absent ? Optional.of(devices.cause) : Optional.empty();
        }
    }
}
