package dev.sparkwebgpu.kernels.column;

import dev.sparkwebgpu.kernels.device.GpuBuffer;
import java.util.List;

/**
 * Rows on the device. All columns are packed into one buffer, so width does not depend on the number of bindings.
 *
 * @param columns one for each column, with each list and struct followed by its children
 */
public record DeviceBatch(GpuBuffer buffer, int rows, List<ColumnLayout> columns) {
    /**
     * The bytes at the start of the buffer that hold no column, so that offset 0 can mean "none". The first word has
     * the flags that kernels raised as they made the batch, which count for whoever reads it.
     */
    public static final int HEADER_BYTES = 16;
}
