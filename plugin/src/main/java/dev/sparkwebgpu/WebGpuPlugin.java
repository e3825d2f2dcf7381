package dev.sparkwebgpu;

import dev.sparkwebgpu.start.Build;
import dev.sparkwebgpu.start.DriverSide;
import dev.sparkwebgpu.start.ExecutorSide;
import dev.sparkwebgpu.start.GpuDiscovery;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.api.resource.ResourceDiscoveryPlugin;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.resource.ResourceRequest;
import org.slf4j.LoggerFactory;

/**
 * Switches spark-webgpu on: {@code --conf spark.plugins=dev.sparkwebgpu.WebGpuPlugin}. As {@code spark.resources.discoveryPlugin}, it
 * also finds a machine's GPUs.
 */
public final class WebGpuPlugin implements SparkPlugin, ResourceDiscoveryPlugin {
    // This class is compiled for Java 8, so that an unsupported Spark can load it and log a warning.
    private final Optional<String> refusal = Build.refusal();

    @Override
    public DriverPlugin driverPlugin() {
        if (!refusal.isPresent()) {
            return new DriverSide();
        }
        LoggerFactory.getLogger(WebGpuPlugin.class).warn("spark-webgpu is off: {}", refusal.get());
        return new DriverPlugin() {};
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return refusal.isPresent() ? new ExecutorPlugin() {} : new ExecutorSide();
    }

    @Override
    public Optional<ResourceInformation> discoverResource(ResourceRequest request, SparkConf conf) {
        return refusal.isPresent() ? Optional.empty() : GpuDiscovery.discover(request, conf);
    }
}
