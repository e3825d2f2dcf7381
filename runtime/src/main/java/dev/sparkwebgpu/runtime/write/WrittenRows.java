package dev.sparkwebgpu.runtime.write;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Shows Spark's writer a task's rows, with only the columns by which it chooses their files. A file's writer then takes the
 * rows' other columns from the batch that this is at.
 */
final class WrittenRows implements Iterator<InternalRow>, AutoCloseable {
    private final Gatherer input;
    private final BatchSize size;
    private final List<DataType> keyTypes;
    private final List<Integer> keys;
    private final List<Integer> data;
    private final UnsafeProjection keysOfRow;
    private final UnsafeProjection dataOfRow;
    private @Nullable HostBatch batch;
    private @Nullable UnsafeRow wideRow;
    private Iterator<InternalRow> keyRows = Collections.emptyIterator();
    private int given;

    /** {@code keys} and {@code data} are the numbers of the columns that choose a file, and of those that it stores. */
    WrittenRows(Gatherer input, BatchSize size, List<DataType> types, List<Integer> keys, List<Integer> data) {
        this.input = input;
        this.size = size;
        this.keys = keys;
        this.data = data;
        keyTypes = keys.stream().map(types::get).toList();
        keysOfRow = picking(keys, types);
        dataOfRow = picking(data, types);
    }

    private static UnsafeProjection picking(List<Integer> columns, List<DataType> types) {
        return UnsafeProjection.create(Scala.<Expression>seq(columns.stream()
                .map(column -> new BoundReference(column, types.get(column), true))
                .toList()));
    }

    @Override
    public boolean hasNext() {
        if (!keyRows.hasNext()) {
            TaskContext.get().killTaskIfInterrupted();
            close();
            given = 0;
            wideRow = input.takeWideRow();
            if (wideRow != null) {
                keyRows = List.<InternalRow>of(keysOfRow.apply(wideRow)).iterator();
            } else {
                batch = input.next(size.rows(), size.bytes());
                keyRows = batch == null ? Collections.emptyIterator() : new BatchRows(batch.columns(keys), keyTypes);
            }
        }
        return keyRows.hasNext();
    }

    @Override
    public InternalRow next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        given++;
        return keyRows.next();
    }

    /** The stored columns of the latest row, if it is too wide for a batch. */
    @Nullable
    InternalRow wideRow() {
        return wideRow == null ? null : dataOfRow.apply(wideRow);
    }

    /** A view of the stored columns of the batch that has the latest row. */
    HostBatch batch() {
        return requireNonNull(batch).columns(data);
    }

    /** The place of the latest row in its batch. */
    int position() {
        return given - 1;
    }

    boolean isAtEndOfBatch() {
        return !keyRows.hasNext();
    }

    @Override
    public void close() {
        if (batch != null) {
            batch.close();
            batch = null;
        }
    }
}
