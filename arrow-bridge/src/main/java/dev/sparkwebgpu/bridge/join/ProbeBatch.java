package dev.sparkwebgpu.bridge.join;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.ResidentBatch;
import dev.sparkwebgpu.bridge.SideBySide;
import dev.sparkwebgpu.kernels.device.DeviceBufferCache;
import java.util.List;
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
        return new SideBySide(streamed.load(), columns.load());
    }

    @Override
    public boolean isHeld() {
        return streamed.isHeld();
    }

    @Override
    public void moveToHost() {
        streamed.moveToHost();
    }

    @Override
    public List<Batch> halves(BufferAllocator allocator) {
        return streamed.halves(allocator).stream()
                .<Batch>map(half -> new ProbeBatch(half, tables, cache, allocator))
                .toList();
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
