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
    private final DeviceBufferCache cache;
    private final ResidentBatch columns;
    private boolean closed;

    /** Takes ownership of {@code streamed}. */
    public ProbeBatch(Batch streamed, List<JoinTable> tables, DeviceBufferCache cache, BufferAllocator allocator) {
        this.streamed = streamed;
        this.tables = tables;
        this.cache = cache;
        tables.forEach(table -> table.retain(cache));
        columns = new ResidentBatch(
                cache,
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
        return new BatchAndTables(streamed.load(), columns.load());
    }

    @Override
    public List<Batch> halves(BufferAllocator allocator) {
        return streamed.halves(allocator).stream()
                .<Batch>map(half -> new ProbeBatch(half, tables, cache, allocator))
                .toList();
    }

    private record BatchAndTables(Load own, Load tableColumns) implements Load {
        @Override
        public long rowBytes() {
            return Sizes.roundUp(own.bytes(), DeviceBatch.HEADER_BYTES);
        }

        @Override
        public long bytes() {
            return rowBytes() + tableColumns.bytes();
        }

        @Override
        public long uploadedBytes() {
            return own.uploadedBytes() + tableColumns.uploadedBytes();
        }

        @Override
        public List<Long> workspace() {
            return Stream.concat(own.workspace().stream(), tableColumns.workspace().stream())
                    .toList();
        }

        @Override
        public DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target) {
            List<GpuBuffer> workspace = execution.workspace();
            int owned = own.workspace().size();
            DeviceBatch rows = own.write(execution.with(workspace.subList(0, owned)), target.slice(0, rowBytes()));
            DeviceBatch tables = tableColumns.write(
                    execution.with(workspace.subList(owned, workspace.size())),
                    target.slice(rowBytes(), tableColumns.bytes()));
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
            tables.forEach(table -> table.release(cache));
        }
    }
}
