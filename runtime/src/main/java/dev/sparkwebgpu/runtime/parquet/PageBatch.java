package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.decode.Decoder;
import java.util.List;

/**
 * Encoded rows from any number of row groups and files. {@code pieces} records where the rows came from, so that Spark
 * can read them again for a replay.
 */
record PageBatch(Decoder decoder, List<Piece> pieces) implements Batch, Batch.Load {
    /**
     * A range of rows in one split. {@code split} indexes the partition's files, and {@code firstRow} counts only the
     * rows that the pushed filters leave.
     */
    record Piece(int split, long firstRow, int rows) {}

    @Override
    public int rows() {
        return decoder.rows();
    }

    @Override
    public Load load() {
        return this;
    }

    @Override
    public long bytes() {
        return decoder.deviceBytes();
    }

    @Override
    public long uploadedBytes() {
        return decoder.encodedBytes();
    }

    @Override
    public DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target) {
        return decoder.decode(execution, target);
    }

    @Override
    public List<Long> workspace() {
        return decoder.workspace();
    }

    @Override
    public void close() {
        decoder.close();
    }
}
