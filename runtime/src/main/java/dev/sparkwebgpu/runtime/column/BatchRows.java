package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.bridge.HostBatch;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.DataType;

/** The rows of a batch as {@code UnsafeRow}s. One row object is reused for all rows, and the batch must stay open. */
public final class BatchRows implements Iterator<InternalRow> {
    private final UnsafeRowWriter writer;
    private final ValueWriter[] columns;
    private final int rows;
    private int next;

    public BatchRows(HostBatch batch, List<DataType> types) {
        writer = new UnsafeRowWriter(types.size());
        columns = IntStream.range(0, types.size())
                .mapToObj(column ->
                        ValueWriter.of(types.get(column), batch.vectors().get(column), writer))
                .toArray(ValueWriter[]::new);
        rows = batch.rows();
    }

    @Override
    public boolean hasNext() {
        return next < rows;
    }

    @Override
    public InternalRow next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return at(next++);
    }

    /** Returns the row at this position, in the reused row object. */
    public UnsafeRow at(int row) {
        writer.reset();
        writer.zeroOutNullBytes();
        for (int column = 0; column < columns.length; column++) {
            columns[column].write(column, row);
        }
        return writer.getRow();
    }
}
