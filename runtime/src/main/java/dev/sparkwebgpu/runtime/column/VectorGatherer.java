package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.runtime.env.HostMemory;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Gathers the output of an operator that returns column batches. That operator still owns and closes the vectors. */
final class VectorGatherer extends Gatherer {
    private final Iterator<ColumnarBatch> batches;
    private final VectorAppender appender = new VectorAppender();
    private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);
    // A copy of the batch's row count, because a reader empties its batch when it finds that there is no next one.
    private int rows;
    private int taken;

    VectorGatherer(List<DataType> types, List<ColumnType> carriers, Iterator<ColumnarBatch> batches) {
        super(types, carriers);
        this.batches = batches;
    }

    @Override
    boolean fetch() {
        while (taken == rows && batches.hasNext()) {
            batch = batches.next();
            rows = batch.numRows();
            taken = 0;
        }
        return taken < rows;
    }

    @Override
    boolean isAtWideRow() {
        long bytes = 0;
        for (int ordinal = 0; ordinal < columnCount(); ordinal++) {
            if (batch.column(ordinal) instanceof WritableColumnVector read
                    && (read.dataType() instanceof StringType || read.dataType() instanceof BinaryType)
                    && !read.hasDictionary()
                    && !read.isNullAt(taken)) {
                bytes += read.getArrayLength(taken);
            }
        }
        return batch instanceof WideRow || bytes > HostMemory.widestRowBytes();
    }

    @Override
    @Nullable
    StageRows stageRows() {
        List<FieldVector> vectors = new ArrayList<>();
        for (int ordinal = 0; ordinal < columnCount(); ordinal++) {
            if (!(batch.column(ordinal) instanceof ResultVector ours) || isOpaque(ordinal)) {
                return null;
            }
            vectors.add(ours.vector());
        }
        return new StageRows(vectors, taken, rows);
    }

    @Override
    void passOver(int count) {
        taken += count;
    }

    @Override
    int addSome(int mostRows) {
        int count = Math.min(mostRows, rows - taken);
        for (int ordinal = 0; ordinal < columnCount(); ordinal++) {
            if (isOpaque(ordinal)) {
                for (int row = taken; row < taken + count; row++) {
                    addValue(batch.getRow(row), ordinal);
                }
            } else {
                appender.addRange(batch.column(ordinal), taken, count, column(ordinal));
            }
        }
        taken += count;
        return count;
    }

    @Override
    InternalRow takeRow() {
        return batch.getRow(taken++);
    }
}
