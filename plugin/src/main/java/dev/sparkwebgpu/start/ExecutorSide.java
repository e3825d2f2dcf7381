package dev.sparkwebgpu.start;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.Gauge;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.warmup.CommonKernels;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import dev.sparkwebgpu.planner.place.DeviceReport;
import dev.sparkwebgpu.runtime.env.AssignedGpu;
import dev.sparkwebgpu.runtime.env.CpuCounters;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.env.MemoryGauges;
import dev.sparkwebgpu.runtime.env.MemorySizes;
import dev.sparkwebgpu.runtime.env.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** Sizes an executor's memory, publishes how much is in use, and opens and closes its device. */
public final class ExecutorSide implements ExecutorPlugin {
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void init(PluginContext plugin, Map<String, String> fromDriver) {
        if (fromDriver.containsKey(DriverSide.OFF)) {
            return;
        }
        HostMemory.use(MemorySizes.of(plugin.conf()));
        AssignedGpu.setForExecutor(plugin.resources());
        // In local mode the application has no id yet, and Spark would warn. DriverSide publishes the metrics later.
        if (!Utils.isLocalMaster(plugin.conf())) {
            publishMetrics(plugin);
        }
        if (Settings.isEnabled(plugin.conf())) {
            // Opening the device and compiling the common kernels take about a second each, so overlap them with
            // Spark's own start.
            Devices.opening(Settings.of(plugin.conf()).deviceOptions())
                    .whenComplete((device, failure) -> report(plugin, device, failure))
                    .thenAcceptAsync(CommonKernels::compile);
        }
    }

    static void publishMetrics(PluginContext plugin) {
        CpuCounters.ALL.forEach(plugin.metricRegistry()::register);
        MemoryGauges.ALL.forEach(
                (name, bytes) -> plugin.metricRegistry().register(name, (Gauge<Long>) bytes::getAsLong));
    }

    private static void report(PluginContext plugin, @Nullable GpuDevice device, @Nullable Throwable failure) {
        Object report = failure == null
                ? DeviceReport.of(requireNonNull(device))
                : String.valueOf((failure instanceof CompletionException ? requireNonNull(failure.getCause()) : failure)
                        .getMessage());
        if (failure != null) {
            Devices.warn(report.toString());
        }
        try {
            plugin.send(report);
        } catch (IOException unsent) {
            throw new UncheckedIOException(unsent);
        }
    }

    @Override
    public void onTaskStart() {
        Cancellation.watch(TaskContext.get()::killTaskIfInterrupted);
    }

    @Override
    public void onTaskSucceeded() {
        Cancellation.stopWatching();
    }

    @Override
    public void onTaskFailed(TaskFailedReason reason) {
        Cancellation.stopWatching();
    }

    @Override
    public void shutdown() {
        Devices.closeAll();
    }
}
