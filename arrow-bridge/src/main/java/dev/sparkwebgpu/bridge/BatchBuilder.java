package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.ColumnType;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** Builds one batch after another. If a batch is closed before the next one starts, the next one reuses its memory. */
public final class BatchBuilder implements AutoCloseable {
    private final List<ColumnType> types;
    private final List<ColumnBuilder> columns;
    private final BufferAllocator allocator;

    public BatchBuilder(List<ColumnType> types, BufferAllocator allocator) {
        this.types = List.copyOf(types);
        this.allocator = allocator;
        columns = types.stream().map(type -> new ColumnBuilder(type, allocator)).toList();
    }

    /** Whether the last batch is still open. */
    public boolean isShared() {
        return columns.stream().anyMatch(ColumnBuilder::isShared);
    }

    /** Begins a new batch. Must be called before adding values to each batch. */
    public void start() {
        columns.forEach(column -> column.clear(GrowingBuffer::unshare));
    }

    public ColumnBuilder column(int index) {
        return columns.get(index);
    }

    /** The bytes of the values added so far. */
    public long bytes() {
        long total = 0;
        for (ColumnBuilder column : columns) {
            total += column.bytes();
        }
        return total;
    }

    public HostBatch build(int rows) {
        List<HostBatch.Node> nodes = new ArrayList<>();
        columns.forEach(column -> column.describe(nodes));
        return HostBatch.over(types, rows, nodes, allocator);
    }

    @Override
    public void close() {
        columns.forEach(column -> column.clear(GrowingBuffer::close));
    }
}
