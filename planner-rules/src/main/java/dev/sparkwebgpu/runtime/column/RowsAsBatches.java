package dev.sparkwebgpu.runtime.column;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Rows of scalar columns as small batches, each valid until the next is asked for. */
public final class RowsAsBatches implements Iterator<ColumnarBatch>, AutoCloseable {
    private static final BatchSize SIZE = new BatchSize(4096, 1 << 20);

    private final List<DataType> types;
    private final Gatherer rows;
    private @Nullable HostBatch batch;
    private @Nullable ColumnarBatch view;
    private boolean given = true;

    public RowsAsBatches(List<DataType> types, Iterator<InternalRow> rows) {
        this.types = types;
        this.rows = new RowGatherer(types, SparkTypes.carriers(types), rows);
    }

    @Override
    public boolean hasNext() {
        if (given) {
            closeBatch();
            UnsafeRow wide = rows.takeWideRow();
            batch = wide == null ? rows.next(SIZE) : null;
            view = wide != null ? new WideRow(wide, types) : batch == null ? null : ResultVector.view(batch, types);
            given = false;
        }
        return view != null;
    }

    @Override
    public ColumnarBatch next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        given = true;
        return requireNonNull(view);
    }

    private void closeBatch() {
        if (batch != null) {
            batch.close();
            batch = null;
        }
    }

    @Override
    public void close() {
        closeBatch();
        view = null;
        rows.close();
    }
}
