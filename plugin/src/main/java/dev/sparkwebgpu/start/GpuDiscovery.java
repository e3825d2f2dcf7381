package dev.sparkwebgpu.start;

import dev.sparkwebgpu.kernels.device.Adapters;
import dev.sparkwebgpu.kernels.device.GpuAddress;
import dev.sparkwebgpu.runtime.env.Settings;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.resource.ResourceRequest;

/** Finds the addresses of Spark's {@code gpu} resource, for any vendor's GPUs and with no script. */
public final class GpuDiscovery {
    private static final String PLUGINS = "spark.resources.discoveryPlugin";

    private GpuDiscovery() {}

    /** Has executors discover their GPUs with this class, if the job asks for GPUs and names no other way to find them. */
    static void offer(SparkConf conf, String plugin) {
        if (conf.contains("spark.executor.resource.gpu.amount")
                && !conf.contains("spark.executor.resource.gpu.discoveryScript")
                && conf.get("spark.master", "").matches("yarn|k8s:.*")) {
            conf.setIfMissing(PLUGINS, plugin);
        }
    }

    public static Optional<ResourceInformation> discover(ResourceRequest request, SparkConf conf) {
        if (!request.id().resourceName().equals("gpu")) {
            return Optional.empty();
        }
        int gpus = Adapters.gpus(Settings.of(conf).adapter(), Adapters.list()).size();
        return Optional.of(new ResourceInformation(
                "gpu",
                GpuAddress.all(gpus, Settings.shares(conf)).stream()
                        .map(GpuAddress::text)
                        .toArray(String[]::new)));
    }
}
