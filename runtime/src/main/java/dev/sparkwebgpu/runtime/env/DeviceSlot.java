package dev.sparkwebgpu.runtime.env;

import dev.sparkwebgpu.kernels.device.DeviceOptions;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.wgpu.Futures;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.spark.util.ThreadUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The state of the device for one set of options: not open, open, or lost and waiting to reopen. Callers hold the lock
 * of {@link Devices}.
 */
final class DeviceSlot {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceSlot.class);
    private static final Executor CLOSERS = ThreadUtils.newDaemonCachedThreadPool("webgpu-closer");
    // The pause doubles with each consecutive loss, because each loss can cost a task the whole timeout.
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(10);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    private final DeviceOptions options;
    private @Nullable CompletableFuture<GpuDevice> device;
    private CompletableFuture<?> closing = CompletableFuture.completedFuture(null);
    private int users;
    private boolean hasOpened;
    private volatile boolean timedOut;
    private Duration pause = FIRST_PAUSE;
    private Instant openedAt = Instant.EPOCH;
    private @Nullable Instant reopensAt;

    DeviceSlot(DeviceOptions options) {
        this.options = options;
    }

    /** Starts to open the device if necessary. During a pause, still returns the lost device or the failure to open. */
    CompletableFuture<GpuDevice> device() {
        pauseIfLost();
        if (device == null || pauseIsOver()) {
            reopensAt = null;
            openedAt = Instant.now();
            device = Futures.inDriver("webgpu-opener", this::open, options.deadline(), this::timeOut);
        }
        return device;
    }

    private NoDeviceException timeOut() {
        timedOut = true;
        return new NoDeviceException(
                "the device did not open within " + options.deadline().toMillis() + " ms");
    }

    private GpuDevice open() {
        GpuDevice opened = GpuDevice.open(options);
        LOG.info("Using {}, which has {}; {}", opened.info(), opened.capabilities(), opened.limits());
        return opened;
    }

    Optional<GpuDevice> opened() {
        return device != null && device.isDone() && !device.isCompletedExceptionally() && reopensAt == null
                ? Optional.of(device.join())
                : Optional.empty();
    }

    boolean failedToOpen() {
        pauseIfLost();
        return device != null && device.isCompletedExceptionally() && !pauseIsOver();
    }

    private boolean pauseIsOver() {
        return reopensAt != null && Instant.now().isAfter(reopensAt);
    }

    /**
     * Starts a pause if the device is lost. A device that has never worked, and that failed to open without timing out,
     * is treated as absent and is not tried again.
     */
    private void pauseIfLost() {
        hasOpened |= opened().isPresent();
        if (device == null || reopensAt != null) {
            return;
        }
        boolean isLost = device.isCompletedExceptionally()
                ? hasOpened || timedOut
                : opened().filter(GpuDevice::isLost).isPresent();
        if (isLost) {
            opened().ifPresent(this::closeInBackground);
            Instant now = Instant.now();
            pause = now.isAfter(openedAt.plus(options.deadline()).plus(LONGEST_PAUSE)) ? FIRST_PAUSE : pause;
            LOG.warn("spark-webgpu has lost its device, and will open it again in {} s", pause.toSeconds());
            reopensAt = now.plus(pause);
            pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
        }
    }

    void hold() {
        users++;
    }

    void release() {
        users--;
    }

    /** Closes the device if it is lost, or if newer settings have superseded it and no task uses it. */
    void closeIfUnwanted(boolean isSuperseded) {
        pauseIfLost();
        if (isSuperseded && users == 0) {
            opened().ifPresent(unused -> {
                closeInBackground(unused);
                device = null;
            });
        }
    }

    /**
     * Closes on another thread, because closing waits for any kernel that is still compiling and must not block a task.
     */
    private void closeInBackground(GpuDevice unwanted) {
        closing = CompletableFuture.allOf(closing, CompletableFuture.runAsync(unwanted::close, CLOSERS));
    }

    void closeAndWait() {
        closing.join();
        if (device != null) {
            device.thenAccept(GpuDevice::close)
                    .exceptionally(neverOpened -> null)
                    .join();
        }
    }
}
