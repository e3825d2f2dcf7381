package dev.sparkwebgpu.runtime.cache;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.runtime.env.Devices;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import org.apache.spark.SparkEnv;
import org.apache.spark.storage.RDDBlockId;

/**
 * The key of one column of consecutive cached batches, in the device's buffer cache. The buffer is dropped soon after
 * its RDD block leaves this executor.
 */
record ResidentKey(RDDBlockId block, List<ByteBuffer> batches, int ordinal) {
    private static final long SWEEP_MILLIS = 250;

    // Poll for removed blocks, because Spark does not tell an executor's plugin when it unpersists or evicts one.
    static {
        new Timer("webgpu-cache-sweeper", true)
                .schedule(
                        new TimerTask() {
                            @Override
                            public void run() {
                                sweep();
                            }
                        },
                        SWEEP_MILLIS,
                        SWEEP_MILLIS);
    }

    private static void sweep() {
        SparkEnv env = SparkEnv.get();
        for (GpuDevice device : Devices.open()) {
            for (Object resident : device.bufferCache().keys()) {
                if (resident instanceof ResidentKey key
                        && (env == null
                                || env.blockManager()
                                        .blockInfoManager()
                                        .get(key.block)
                                        .isEmpty())) {
                    device.bufferCache().drop(key);
                }
            }
        }
    }
}
