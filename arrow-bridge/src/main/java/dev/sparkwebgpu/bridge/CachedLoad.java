package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.DeviceBufferCache;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.util.List;
import java.util.Map;

/** Copies rows that wait in the device's buffer cache under {@code key}. It throws {@link StaleLoadException} after an eviction. */
record CachedLoad(DeviceBufferCache cache, Object key, int rows, List<ColumnLayout> columns, long bytes, long rowBytes)
        implements Batch.Load {
    @Override
    public long uploadedBytes() {
        return 0;
    }

    @Override
    public DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target) {
        if (cache.copyTo(execution.commands(), Map.of(key, target)).isEmpty()) {
            throw new StaleLoadException();
        }
        return new DeviceBatch(target.slice(0, bytes), rows, columns);
    }
}
