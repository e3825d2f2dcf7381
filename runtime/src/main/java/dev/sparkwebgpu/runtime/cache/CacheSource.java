package dev.sparkwebgpu.runtime.cache;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.ResidentBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads one partition of a cached table. Consecutive cached batches become one device batch, whose columns stay on the
 * device. Batches of another serializer, and batches too large for the device, are gathered like any operator's
 * output.
 */
final class CacheSource implements StageInput {
    // A resident column takes at least a page of the budget.
    private static final long LEAST_COLUMN_BYTES = 1024;

    private final List<DataType> types;
    private final Iterator<ColumnarBatch> batches;
    private final GpuDevice device;
    private final Timings timings;
    private final Gatherer gatherer;
    private @Nullable ColumnarBatch peeked;
    // Null once all that is left goes to the gatherer.
    private @Nullable BatchSize size;

    private record Run(ResidentBatch resident, CacheReader reader, List<StoredBatch> stored) implements Batch {
        @Override
        public int rows() {
            return resident.rows();
        }

        @Override
        public Load load() {
            return resident.load();
        }

        @Override
        public void close() {
            resident.close();
        }
    }

    CacheSource(List<DataType> types, Iterator<ColumnarBatch> batches, GpuDevice device, Timings timings) {
        this.types = types;
        this.batches = batches;
        this.device = device;
        this.timings = timings;
        gatherer = Gatherer.ofBatches(types, new Iterator<>() {
            @Override
            public boolean hasNext() {
                return peek() != null && fitting(0, 0) == null;
            }

            @Override
            public ColumnarBatch next() {
                return take();
            }
        });
    }

    @Override
    public @Nullable Batch next(BatchSize bounds) {
        size = bounds;
        HostBatch gathered = gatherer.nextOnHost(bounds);
        CachedColumns first = gathered == null ? fitting(0, 0) : null;
        if (first == null) {
            return gathered;
        }
        List<StoredBatch> stored = new ArrayList<>();
        int rows = 0;
        long bytes = 0;
        for (CachedColumns next = first; next != null; next = fitting(rows, bytes)) {
            take();
            stored.add(next.stored());
            rows += next.numRows();
            bytes += bytesOf(next);
        }
        return new Run(
                new ResidentBatch(device.bufferCache(), rows, columns(first.reader(), stored, rows)),
                first.reader(),
                stored);
    }

    private List<ResidentBatch.Column> columns(CacheReader reader, List<StoredBatch> stored, int rows) {
        List<ByteBuffer> ids = stored.stream().map(StoredBatch::id).toList();
        Map<Integer, ResidentBatch.Column> distinct = new HashMap<>();
        List<ResidentBatch.Column> columns = new ArrayList<>();
        for (int ordinal : reader.selection().ordinals()) {
            ColumnType type = SparkTypes.inputCarrier(types.get(columns.size()));
            columns.add(distinct.computeIfAbsent(
                    ordinal,
                    key -> new ResidentBatch.Column(
                            new ResidentKey(reader.block(), ids, ordinal), () -> unpack(stored, ordinal, type, rows))));
        }
        return columns;
    }

    private HostBatch unpack(List<StoredBatch> stored, int ordinal, ColumnType type, int rows) {
        try (Timings.Section ignored = timings.start(Timings.Phase.DECOMPRESS);
                BatchBuilder builder = new BatchBuilder(List.of(type), HostMemory.allocator())) {
            stored.forEach(batch -> batch.appendTo(ordinal, builder.column(0)));
            return builder.build(rows);
        }
    }

    /** Returns the next batch if this plugin stored it, and if it fits in a run that has this many rows and bytes already. */
    private @Nullable CachedColumns fitting(int rows, long bytes) {
        return size != null
                        && peek() instanceof CachedColumns next
                        && (long) rows + next.numRows() <= size.rows()
                        && bytes + bytesOf(next) + LEAST_COLUMN_BYTES * types.size() <= size.deviceBytes()
                ? next
                : null;
    }

    private static long bytesOf(CachedColumns batch) {
        long bytes = 0;
        for (int ordinal : batch.reader().selection().ordinals()) {
            bytes += batch.stored().arrowBytes(ordinal);
        }
        return Math.max(bytes, batch.numRows());
    }

    private @Nullable ColumnarBatch peek() {
        if (peeked == null && batches.hasNext()) {
            peeked = batches.next();
        }
        return peeked;
    }

    private ColumnarBatch take() {
        ColumnarBatch batch = requireNonNull(peek());
        peeked = null;
        return batch;
    }

    @Override
    public Iterator<InternalRow> rowsOf(Batch batch) {
        if (batch instanceof Run run) {
            // A replay needs its own reader, since the gatherer may be in the middle of a later batch.
            return Scala.concat(
                    Scala.mapped(run.stored().iterator(), run.reader().another()::rows));
        }
        return gatherer.rowsOf(batch);
    }

    @Override
    public Iterator<InternalRow> rest() {
        size = null;
        return gatherer.rest();
    }

    @Override
    public void close() {
        gatherer.close();
    }
}
