package dev.sparkwebgpu.runtime.cache;

import dev.sparkwebgpu.runtime.column.ResultVector;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * A cached batch as a {@code ColumnarBatch}. The columns are unpacked only when Spark reads them, because a GPU stage
 * may find them on the device instead.
 */
final class CachedColumns extends ColumnarBatch {
    private final CacheReader reader;
    private final StoredBatch stored;
    private @Nullable ColumnarBatch unpacked;

    CachedColumns(CacheReader reader, StoredBatch stored) {
        super(new ColumnVector[reader.selection().ordinals().size()], stored.rows());
        this.reader = reader;
        this.stored = stored;
    }

    CacheReader reader() {
        return reader;
    }

    StoredBatch stored() {
        return stored;
    }

    private ColumnarBatch unpacked() {
        if (unpacked == null) {
            unpacked =
                    ResultVector.view(reader.unpack(stored), reader.selection().types());
        }
        return unpacked;
    }

    @Override
    public ColumnVector column(int ordinal) {
        return unpacked().column(ordinal);
    }

    @Override
    public InternalRow getRow(int row) {
        return unpacked().getRow(row);
    }

    @Override
    public Iterator<InternalRow> rowIterator() {
        return unpacked().rowIterator();
    }

    /** The memory belongs to the reader. */
    @Override
    public void close() {}

    @Override
    public void closeIfFreeable() {}
}
