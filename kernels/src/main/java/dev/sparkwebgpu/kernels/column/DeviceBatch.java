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
     * The size of the header, which holds no column, so that offset 0 can mean "none". Its first word has the flags
     * that kernels raised while writing the batch. Every reader of the batch must check them.
     */
    public static final int HEADER_BYTES = 16;
}
