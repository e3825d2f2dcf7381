package dev.sparkwebgpu.runtime.column;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.runtime.env.HostMemory;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the output of a stage that has nested columns, which Spark would get as rows. Each element is a {@link HostBatch} that
 * is valid until the next, or a row that was replayed or is wide.
 */
final class StageGatherer extends Gatherer {
    private final List<DataType> types;
    private final Iterator<?> elements;
    private final VectorAppender appender = new VectorAppender();
    private @Nullable InternalRow row;
    private @Nullable HostBatch batch;
    private @Nullable BatchRows rowsOfBatch;
    private int taken;

    StageGatherer(List<DataType> types, Iterator<?> elements) {
        super(types, SparkTypes.inputCarriers(types));
        this.types = types;
        this.elements = elements;
    }

    @Override
    boolean fetch() {
        while (row == null && (batch == null || taken == batch.rows())) {
            batch = null;
            rowsOfBatch = null;
            taken = 0;
            if (!elements.hasNext()) {
                return false;
            }
            Object element = elements.next();
            batch = element instanceof HostBatch columns ? columns : null;
            row = element instanceof InternalRow one ? one : null;
        }
        return true;
    }

    @Override
    boolean isAtWideRow() {
        return row instanceof UnsafeRow unsafe && unsafe.getSizeInBytes() > HostMemory.widestRowBytes();
    }

    @Override
    @Nullable
    StageRows stageRows() {
        return batch == null ? null : new StageRows(batch.vectors(), taken, batch.rows());
    }

    @Override
    void passOver(int count) {
        taken += count;
    }

    @Override
    int addSome(int mostRows) {
        if (batch == null) {
            InternalRow values = takeRow();
            IntStream.range(0, columnCount()).forEach(ordinal -> addValue(values, ordinal));
            return 1;
        }
        int count = Math.min(mostRows, batch.rows() - taken);
        for (int ordinal = 0; ordinal < columnCount(); ordinal++) {
            FieldVector vector = batch.vectors().get(ordinal);
            // A short decimal is sent to the device in another layout than it comes back in.
            if (types.get(ordinal) instanceof DecimalType && !isOpaque(ordinal)) {
                appender.addRange(new ResultVector(vector, types.get(ordinal)), taken, count, column(ordinal));
            } else {
                column(ordinal).addRange(vector, taken, count);
            }
        }
        taken += count;
        return count;
    }

    @Override
    InternalRow takeRow() {
        if (batch != null) {
            rowsOfBatch = rowsOfBatch == null ? new BatchRows(batch, types) : rowsOfBatch;
            return rowsOfBatch.at(taken++);
        }
        InternalRow given = requireNonNull(row);
        row = null;
        return given;
    }
}
