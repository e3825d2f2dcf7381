package dev.sparkwebgpu.planner.cache;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.planner.Scala;
import dev.sparkwebgpu.planner.column.Gatherer;
import dev.sparkwebgpu.planner.column.HostMemory;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.columnar.ColumnBuilder$;
import org.apache.spark.sql.execution.columnar.ColumnStats;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.TaskCompletionListener;

/** Turns one partition's rows into cached batches, with the statistics that Spark's own cache would have for them. */
final class CacheWriter implements Iterator<CachedBatch> {
    private final Iterator<InternalRow> rows;
    private final List<DataType> types;
    private final BatchSize size;
    private final boolean compresses;
    private final Gatherer gatherer;
    private final ColumnStats[] statistics;

    CacheWriter(Iterator<InternalRow> rows, List<DataType> types, int batchRows, boolean compresses) {
        this.types = types;
        this.compresses = compresses;
        // Spark's own bound, so that batches are pruned alike.
        size = new BatchSize(
                batchRows, Math.min(HostMemory.batchBytes(), ColumnBuilder$.MODULE$.MAX_BATCH_SIZE_IN_BYTE()));
        statistics = new ColumnStats[types.size()];
        gatherer = Gatherer.ofRows(types, Scala.mapped(rows, this::observed));
        this.rows = rows;
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) context -> gatherer.close());
    }

    private InternalRow observed(InternalRow row) {
        for (int ordinal = 0; ordinal < statistics.length; ordinal++) {
            statistics[ordinal].gatherStats(row, ordinal);
        }
        return row;
    }

    @Override
    public boolean hasNext() {
        return rows.hasNext();
    }

    @Override
    public CachedBatch next() {
        Arrays.setAll(
                statistics,
                ordinal -> ColumnBuilder$.MODULE$
                        .apply(types.get(ordinal), 1, "", false)
                        .columnStats());
        try (HostBatch batch = gatherer.next(size)) {
            if (batch == null) {
                throw new NoSuchElementException();
            }
            // An error that ended the batch early must not be lost.
            gatherer.throwDeferred();
            Object[] values = Arrays.stream(statistics)
                    .flatMap(column -> Arrays.stream(column.collectedStatistics()))
                    .toArray();
            return StoredBatch.of(batch, new GenericInternalRow(values), compresses)
                    .cached();
        }
    }
}
