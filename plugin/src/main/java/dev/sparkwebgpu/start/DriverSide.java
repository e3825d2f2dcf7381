package dev.sparkwebgpu.start;

import dev.sparkwebgpu.bridge.ArrowMemory;
import dev.sparkwebgpu.planner.place.ClusterDevices;
import dev.sparkwebgpu.planner.place.Reasons;
import dev.sparkwebgpu.runtime.cache.ArrowCacheSerializer;
import dev.sparkwebgpu.runtime.env.MemorySizes;
import dev.sparkwebgpu.runtime.env.Settings;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Adds the plugin's rules and its cache serializer to the driver's configuration. The driver needs no device. */
public final class DriverSide implements DriverPlugin {
    /**
     * A key in the map that the driver sends to executors. If the key is present, the executors' plugins do nothing.
     */
    static final String OFF = "off";

    private boolean isOn;
    private volatile @Nullable ClusterDevices devices;

    @Override
    public Map<String, String> init(SparkContext context, PluginContext plugin) {
        SparkConf conf = context.conf();
        // Parse the settings now, so that a bad one stops the job before it has done any work.
        Settings.of(conf);
        try {
            ArrowMemory.requireUsable();
        } catch (LinkageError failure) {
            LoggerFactory.getLogger(DriverSide.class)
                    .warn(
                            "spark-webgpu is off: Arrow cannot reach memory in this JVM. Start it with spark-submit's options, such as --add-opens=java.base/java.nio=ALL-UNNAMED, and from Java 25 on --sun-misc-unsafe-memory-access=allow. The cause is {}",
                            ExceptionUtils.getRootCauseMessage(failure));
            return Map.of(OFF, "true");
        }
        isOn = true;
        GpuDiscovery.offer(conf, "dev.sparkwebgpu.WebGpuPlugin");
        append(conf, "spark.sql.extensions", Extensions.class);
        append(conf, "spark.sql.extendedExplainProviders", Reasons.class);
        if (Settings.isEnabled(conf)) {
            devices = ClusterDevices.expect(conf);
            conf.setIfMissing("spark.sql.cache.serializer", ArrowCacheSerializer.class.getName());
            MemorySizes.of(conf).shortage().ifPresent(LoggerFactory.getLogger(DriverSide.class)::warn);
        }
        return Map.of();
    }

    @Override
    public void registerMetrics(String application, PluginContext plugin) {
        if (isOn && Utils.isLocalMaster(plugin.conf())) {
            ExecutorSide.publishMetrics(plugin);
        }
    }

    @Override
    public @Nullable Object receive(Object report) {
        if (devices != null) {
            devices.hear(report);
        }
        return null;
    }

    @Override
    public void shutdown() {
        ClusterDevices.forget();
    }

    private static void append(SparkConf conf, String key, Class<?> type) {
        String present = conf.get(key, "");
        if (Stream.of(present.split(",")).map(String::strip).noneMatch(type.getName()::equals)) {
            conf.set(key, present.isBlank() ? type.getName() : present + "," + type.getName());
        }
    }
}
