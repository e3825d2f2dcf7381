package dev.sparkwebgpu.bridge.join;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.ResidentBatch;
import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.DeviceBufferCache;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;

/**
 * A streamed batch with the tables that it is joined with. The tables are copied on the device to follow the batch's
 * own columns. The copy costs far less than uploading the batch, and lets kernels read a table like any other column.
 */
public final class ProbeBatch implements Batch {
    private final Batch streamed;
    private final List<JoinTable> tables;
    private final DeviceBufferCache device;
    private final ResidentBatch columns;
    private boolean closed;

    /** Takes ownership of {@code streamed}. */
    public ProbeBatch(Batch streamed, List<JoinTable> tables, DeviceBufferCache device, BufferAllocator allocator) {
        this.streamed = streamed;
        this.tables = tables;
        this.device = device;
        tables.forEach(table -> table.retain(device));
        columns = new ResidentBatch(
                device,
                0,
                tables.stream().flatMap(table -> table.columns(allocator)).toList());
    }

    public Batch streamed() {
        return streamed;
    }

    public List<JoinTable> tables() {
        return tables;
    }

    @Override
    public int rows() {
        return streamed.rows();
    }

    @Override
    public Load load() {
        return new Both(streamed.load(), columns.load());
    }

    @Override
    public List<Batch> halves(BufferAllocator allocator) {
        return streamed.halves(allocator).stream()
                .<Batch>map(half -> new ProbeBatch(half, tables, device, allocator))
                .toList();
    }

    private record Both(Load own, Load behind) implements Load {
        @Override
        public long rowBytes() {
            return Sizes.roundUp(own.bytes(), DeviceBatch.HEADER_BYTES);
        }

        @Override
        public long bytes() {
            return rowBytes() + behind.bytes();
        }

        @Override
        public long uploadedBytes() {
            return own.uploadedBytes() + behind.uploadedBytes();
        }

        @Override
        public List<Long> workspace() {
            return Stream.concat(own.workspace().stream(), behind.workspace().stream())
                    .toList();
        }

        @Override
        public DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target) {
            List<GpuBuffer> workspace = execution.workspace();
            int owned = own.workspace().size();
            DeviceBatch rows = own.write(execution.with(workspace.subList(0, owned)), target.slice(0, rowBytes()));
            DeviceBatch tables = behind.write(
                    execution.with(workspace.subList(owned, workspace.size())),
                    target.slice(rowBytes(), behind.bytes()));
            return new DeviceBatch(
                    target,
                    rows.rows(),
                    Stream.concat(
                                    rows.columns().stream(),
                                    tables.columns().stream().map(column -> column.movedBy(rowBytes())))
                            .toList());
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            streamed.close();
            columns.close();
            tables.forEach(table -> table.release(device));
        }
    }
}
