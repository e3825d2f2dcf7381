package dev.sparkwebgpu.bridge.parquet;

import dev.sparkwebgpu.kernels.op.decode.EncodedBatch;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Function;
import org.apache.parquet.column.page.PageReadStore;
import org.jspecify.annotations.Nullable;

/**
 * Adds the rows of one row group to batches. If a filter has skipped pages, adds the same rows that Spark's reader
 * returns.
 */
public final class RowGroupReader {
    private final List<ColumnSource> columns;
    private final PrimitiveIterator.@Nullable OfLong rowIndexes;
    private long rowsLeft;
    private long nextRow;

    /** {@code columns} creates the source of each column, given a function that opens a column stored in the file. */
    public RowGroupReader(
            PageReadStore pages,
            PageCodecs codecs,
            Function<Function<StoredColumn, ColumnSource>, List<ColumnSource>> columns) {
        this.columns =
                columns.apply(column -> new ChunkReader(column, pages.getPageReader(column.descriptor()), codecs));
        rowsLeft = pages.getRowCount();
        rowIndexes = pages.getRowIndexes().orElse(null);
        nextRow = rowIndexes == null ? 0 : rowIndexes.nextLong();
    }

    public long rowsLeft() {
        return rowsLeft;
    }

    /** Adds from one to {@code mostRows} rows, and returns their number. Adds no rows if it throws. */
    public int addTo(EncodedBatch batch, int mostRows) {
        long firstRow = nextRow;
        int count = takeAdjacent((int) Math.min(mostRows, rowsLeft));
        batch.addRows(count, () -> {
            for (int index = 0; index < columns.size(); index++) {
                columns.get(index).addRows(firstRow, count, batch, batch.column(index));
            }
        });
        rowsLeft -= count;
        return count;
    }

    private int takeAdjacent(int most) {
        if (rowIndexes == null) {
            nextRow += most;
            return most;
        }
        long first = nextRow;
        int count = 0;
        do {
            count++;
            nextRow = rowIndexes.hasNext() ? rowIndexes.nextLong() : -1;
        } while (count < most && nextRow == first + count);
        return count;
    }
}
