package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.util.List;
import java.util.stream.Stream;

/** Loads a batch, and behind its own columns some others, which may have any length. */
public record SideBySide(Batch.Load own, Batch.Load others) implements Batch.Load {
    @Override
    public long rowBytes() {
        return Sizes.roundUp(own.bytes(), DeviceBatch.HEADER_BYTES);
    }

    @Override
    public long bytes() {
        return rowBytes() + others.bytes();
    }

    @Override
    public long uploadedBytes() {
        return own.uploadedBytes() + others.uploadedBytes();
    }

    @Override
    public List<Long> workspace() {
        return Stream.concat(own.workspace().stream(), others.workspace().stream())
                .toList();
    }

    @Override
    public DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target) {
        List<GpuBuffer> workspace = execution.workspace();
        int owned = own.workspace().size();
        DeviceBatch rows = own.write(execution.with(workspace.subList(0, owned)), target.slice(0, rowBytes()));
        DeviceBatch behind = others.write(
                execution.with(workspace.subList(owned, workspace.size())), target.slice(rowBytes(), others.bytes()));
        return new DeviceBatch(
                target,
                rows.rows(),
                Stream.concat(
                                rows.columns().stream(),
                                behind.columns().stream().map(column -> column.movedBy(rowBytes())))
                        .toList());
    }
}
