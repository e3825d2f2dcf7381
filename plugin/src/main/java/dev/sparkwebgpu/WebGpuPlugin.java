package dev.sparkwebgpu;

import dev.sparkwebgpu.kernels.device.DeviceOptions;
import dev.sparkwebgpu.planner.Devices;
import dev.sparkwebgpu.planner.Extensions;
import dev.sparkwebgpu.planner.Setting;
import dev.sparkwebgpu.planner.Settings;
import dev.sparkwebgpu.planner.cache.ArrowCacheSerializer;
import dev.sparkwebgpu.planner.place.Reasons;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import scala.Tuple2;

/** Switches spark-webgpu on: {@code --conf spark.plugins=dev.sparkwebgpu.WebGpuPlugin}. */
public final class WebGpuPlugin implements SparkPlugin {
    @Override
    public DriverPlugin driverPlugin() {
        return new DriverPlugin() {
            @Override
            public Map<String, String> init(SparkContext context, PluginContext plugin) {
                SparkConf conf = context.conf();
                // A bad setting stops the job before it has done any work.
                Settings.of(entries(conf));
                append(conf, "spark.sql.extensions", Extensions.class);
                append(conf, "spark.sql.extendedExplainProviders", Reasons.class);
                if (isEnabled(conf)) {
                    conf.setIfMissing("spark.sql.cache.serializer", ArrowCacheSerializer.class.getName());
                }
                return Map.of();
            }
        };
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorPlugin() {
            private CompletableFuture<?> opening = CompletableFuture.completedFuture(null);

            /** Opening a device takes about a second, which this overlaps with Spark's own start. A stage reports a failure. */
            @Override
            public void init(PluginContext plugin, Map<String, String> fromDriver) {
                if (isEnabled(plugin.conf())) {
                    DeviceOptions options = Settings.of(entries(plugin.conf())).deviceOptions();
                    opening = CompletableFuture.runAsync(() -> Devices.get(options));
                }
            }

            @Override
            public void shutdown() {
                opening.handle((device, failure) -> this).join();
                Devices.closeAll();
            }
        };
    }

    private static boolean isEnabled(SparkConf conf) {
        return !conf.get(Setting.ENABLED.key(), "").strip().equalsIgnoreCase("false");
    }

    private static Map<String, String> entries(SparkConf conf) {
        return Arrays.stream(conf.getAll()).collect(Collectors.toMap(Tuple2::_1, Tuple2::_2));
    }

    private static void append(SparkConf conf, String key, Class<?> type) {
        String present = conf.get(key, "");
        if (!present.contains(type.getName())) {
            conf.set(key, present.isBlank() ? type.getName() : present + "," + type.getName());
        }
    }
}
