package dev.sparkwebgpu.runtime.cache;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TaskEnd;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.columnar.ColumnBuilder$;
import org.apache.spark.sql.types.DataType;

/** Turns one partition's rows into cached batches, each with its statistics. */
final class CacheWriter implements Iterator<CachedBatch> {
    private final Iterator<InternalRow> rows;
    private final List<DataType> types;
    private final BatchSize size;
    private final boolean compresses;
    private final Gatherer gatherer;
    private BatchStatistics statistics;

    CacheWriter(Iterator<InternalRow> rows, List<DataType> types, int batchRows, boolean compresses) {
        this.types = types;
        this.compresses = compresses;
        // Use Spark's own limit on bytes, so that batches are cut, and therefore pruned, as in Spark's cache.
        size = new BatchSize(
                batchRows, Math.min(HostMemory.batchBytes(), ColumnBuilder$.MODULE$.MAX_BATCH_SIZE_IN_BYTE()));
        statistics = new BatchStatistics(types);
        gatherer = Gatherer.ofRows(types, Scala.mapped(rows, this::observed)).includingWideRows();
        this.rows = rows;
        TaskEnd.register(() -> gatherer.close());
    }

    private InternalRow observed(InternalRow row) {
        statistics.add(row);
        return row;
    }

    @Override
    public boolean hasNext() {
        return rows.hasNext();
    }

    @Override
    public CachedBatch next() {
        statistics = new BatchStatistics(types);
        try (HostBatch batch = gatherer.nextOnHost(size)) {
            if (batch == null) {
                throw new NoSuchElementException();
            }
            // If an input error ended the batch early, throw it now. Otherwise it could be lost.
            gatherer.throwDeferred();

            return StoredBatch.of(batch, statistics.toRow(), compresses).cached();
        }
    }
}
