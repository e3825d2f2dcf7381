package dev.sparkwebgpu.benchmark;

import dev.sparkwebgpu.kernels.device.AdapterInfo;
import dev.sparkwebgpu.kernels.device.Adapters;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import org.apache.spark.SparkConf;

/** The demo's use of the plugin's classes. It is apart from the job, which must also load without the plugin's jar. */
final class DemoDevice {
    private static final String ADAPTER = "spark.webgpu.adapter";

    private DemoDevice() {}

    /** Asks for a software adapter where there is no GPU, which the plugin never does by itself. */
    static String choose(SparkConf conf) {
        try {
            conf.setIfMissing(ADAPTER, Adapters.list().stream().allMatch(AdapterInfo::software) ? "software" : "auto");
            AdapterInfo adapter = Adapters.choose(conf.get(ADAPTER));
            return adapter
                    + (adapter.software()
                            ? "\n  This adapter runs on the CPU, so expect it to be slower than Spark."
                            : "");
        } catch (NoDeviceException e) {
            return "none. " + e.getMessage();
        }
    }
}
