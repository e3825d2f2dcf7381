package dev.sparkwebgpu.runtime.column;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.runtime.env.HostMemory;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Gathers the output of an operator that returns rows. */
final class RowGatherer extends Gatherer {
    // Measuring a batch after each narrow row would cost more than adding the row.
    private static final int BYTES_AT_A_TIME = 1024;

    private final Iterator<InternalRow> rows;
    private final long widestRowBytes = HostMemory.widestRowBytes();
    private @Nullable InternalRow fetched;

    RowGatherer(List<DataType> types, List<ColumnType> carriers, Iterator<InternalRow> rows) {
        super(types, carriers);
        this.rows = rows;
    }

    @Override
    boolean fetch() {
        if (fetched == null && rows.hasNext()) {
            fetched = rows.next();
        }
        return fetched != null;
    }

    @Override
    boolean isAtWideRow() {
        return fetched instanceof UnsafeRow unsafe && unsafe.getSizeInBytes() > widestRowBytes;
    }

    @Override
    int addSome(int mostRows) {
        int added = 0;
        long bytes = 0;
        do {
            InternalRow row = takeRow();
            for (int ordinal = 0; ordinal < columnCount(); ordinal++) {
                addValue(row, ordinal);
            }
            bytes += row instanceof UnsafeRow unsafe ? unsafe.getSizeInBytes() : BYTES_AT_A_TIME;
        } while (++added < mostRows && bytes < BYTES_AT_A_TIME && hasRows() && !isAtWideRow());
        return added;
    }

    @Override
    InternalRow takeRow() {
        InternalRow row = requireNonNull(fetched);
        fetched = null;
        return row;
    }
}
