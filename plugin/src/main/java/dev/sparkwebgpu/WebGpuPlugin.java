package dev.sparkwebgpu;

import dev.sparkwebgpu.start.DriverSide;
import dev.sparkwebgpu.start.ExecutorSide;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.package$;
import org.slf4j.LoggerFactory;

/** Switches spark-webgpu on: {@code --conf spark.plugins=dev.sparkwebgpu.WebGpuPlugin}. */
public final class WebGpuPlugin implements SparkPlugin {
    // Only this class is compiled for Java 8, and it uses no Scala, so that an unsupported Spark can load it and log a
    // warning.
    private static final String SUPPORTED = "4\\.[0-3]\\..*";

    private final String version = package$.MODULE$.SPARK_VERSION();

    @Override
    public DriverPlugin driverPlugin() {
        if (version.matches(SUPPORTED)) {
            return new DriverSide();
        }
        LoggerFactory.getLogger(WebGpuPlugin.class)
                .warn("spark-webgpu is off: it supports Spark 4.0 to 4.3, and this is Spark {}", version);
        return new DriverPlugin() {};
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return version.matches(SUPPORTED) ? new ExecutorSide() : new ExecutorPlugin() {};
    }
}
