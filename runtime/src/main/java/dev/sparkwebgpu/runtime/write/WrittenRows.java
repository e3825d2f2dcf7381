package dev.sparkwebgpu.runtime.write;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HeldBatch;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.HeldRows;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties;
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
    /** With fewer rows, a batch waits for more. A dictionary is judged by its first page, so that must be whole. */
    static final int LEAST_ROWS = ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT;

    private final StageInput input;
    private final BatchSize size;
    private final List<DataType> keyTypes;
    private final List<Integer> keys;
    private final List<Integer> data;
    private final UnsafeProjection keysOfRow;
    private final UnsafeProjection dataOfRow;
    private final boolean mayHold;
    private @Nullable HeldRows held;
    private @Nullable HostBatch batch;
    private @Nullable UnsafeRow wideRow;
    private Iterator<InternalRow> keyRows = Collections.emptyIterator();
    private int given;

    /**
     * @param keys the numbers of the columns that choose a file
     * @param data the numbers of the columns that a file stores
     * @param haveOneFile whether all rows go to the same file, so that a batch need not come to the host to be divided
     */
    WrittenRows(
            StageInput input,
            BatchSize size,
            List<DataType> types,
            List<Integer> keys,
            List<Integer> data,
            boolean haveOneFile) {
        mayHold = haveOneFile
                && data.equals(IntStream.range(0, types.size()).boxed().toList());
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
            // A file's writer hands on all that waits after any batch that is large enough.
            boolean rowsMayWait = given > 0 && given < LEAST_ROWS;
            given = 0;
            keyRows = read(mayHold && !rowsMayWait);
        }
        return keyRows.hasNext();
    }

    private Iterator<InternalRow> read(boolean takesHeld) {
        held = takesHeld ? input.takeHeld(rows -> suits(rows.batch())) : null;
        wideRow = held == null ? input.takeWideRow() : null;
        if (held != null) {
            return Collections.nCopies(held.batch().rows(), InternalRow.empty()).iterator();
        }
        if (wideRow != null) {
            return List.<InternalRow>of(keysOfRow.apply(wideRow)).iterator();
        }
        batch = input.nextLargeOnHost(size);
        return batch == null ? Collections.emptyIterator() : new BatchRows(batch.columns(keys), keyTypes);
    }

    private boolean suits(HeldBatch rows) {
        return rows.rows() >= LEAST_ROWS && rows.rows() <= size.rows() && rows.bytes() <= size.bytes();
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

    /** The batch that has the latest row, if it is still on the device. All its columns are stored. */
    @Nullable
    HeldBatch held() {
        return held == null ? null : held.batch();
    }

    Iterator<InternalRow> replayHeld(DeviceFailure lost) {
        return requireNonNull(held).replay().apply(lost);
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
