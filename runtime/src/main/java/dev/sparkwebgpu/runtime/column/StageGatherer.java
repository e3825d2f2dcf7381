package dev.sparkwebgpu.runtime.column;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.runtime.env.HostMemory;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the output of a stage. Each element is a {@link HostBatch} or {@link HeldRows}, which is valid until the next, or a row
 * that was replayed or is wide.
 */
final class StageGatherer extends Gatherer {
    private final List<DataType> types;
    private final Iterator<?> elements;
    private final VectorAppender appender = new VectorAppender();
    // The rows of a held batch that cannot be read as a batch. They come before the next element.
    private Iterator<InternalRow> ofHeld = Collections.emptyIterator();
    private @Nullable InternalRow row;
    private @Nullable HeldRows held;
    private @Nullable HostBatch batch;
    private @Nullable BatchRows rowsOfBatch;
    private int taken;
    // The latest that was taken as it is.
    private @Nullable HeldRows lent;

    StageGatherer(List<DataType> types, Iterator<?> elements) {
        super(types, SparkTypes.inputCarriers(types));
        this.types = types;
        this.elements = elements;
    }

    @Override
    boolean fetch() {
        while (row == null && held == null && (batch == null || taken == batch.rows())) {
            batch = null;
            rowsOfBatch = null;
            taken = 0;
            Iterator<?> source = ofHeld;
            if (!ofHeld.hasNext()) {
                ofHeld = Collections.emptyIterator();
                source = elements;
            }
            if (!source.hasNext()) {
                return false;
            }
            Object element = source.next();
            batch = element instanceof HostBatch columns ? columns : null;
            held = element instanceof HeldRows rows ? rows : null;
            row = element instanceof InternalRow one ? one : null;
        }
        return true;
    }

    @Override
    public @Nullable HeldRows takeHeld(Predicate<HeldRows> wanted) {
        if (!hasRows() || held == null || !wanted.test(held)) {
            return null;
        }
        lent = held;
        held = null;
        return lent;
    }

    @Override
    public void putBackHeld() {
        held = lent;
        lent = null;
    }

    @Override
    public boolean isAtEnd() {
        return super.isAtEnd() || (lent != null && lent.endsPartition());
    }

    @Override
    public Iterator<InternalRow> rowsOf(Batch given) {
        if (!given.isHeld()) {
            return super.rowsOf(given);
        }
        try {
            return super.rowsOf(requireNonNull(lent).batch().onHost());
        } catch (DeviceFailure lost) {
            return UnsafeRows.of(requireNonNull(lent).replay().apply(lost), types);
        }
    }

    @Override
    boolean isAtHeldRows() {
        return held != null;
    }

    private void moveHeldToHost() {
        HeldRows rows = held;
        if (rows == null) {
            return;
        }
        held = null;
        try {
            HostBatch columns = rows.batch().onHost();
            if (!WideRow.isIn(columns)) {
                batch = columns;
                return;
            }
            ofHeld = new BatchRows(columns, types);
        } catch (DeviceFailure lost) {
            ofHeld = rows.replay().apply(lost);
        }
        if (!fetch()) {
            throw new IllegalStateException("The replay of a batch gave no row");
        }
    }

    @Override
    boolean isAtWideRow() {
        moveHeldToHost();
        return row instanceof UnsafeRow unsafe && unsafe.getSizeInBytes() > HostMemory.widestRowBytes();
    }

    @Override
    @Nullable
    StageRows stageRows() {
        moveHeldToHost();
        return batch == null ? null : new StageRows(batch.vectors(), taken, batch.rows());
    }

    @Override
    void passOver(int count) {
        taken += count;
    }

    @Override
    int addSome(int mostRows) {
        moveHeldToHost();
        if (batch == null) {
            InternalRow values = takeRow();
            IntStream.range(0, columnCount()).forEach(ordinal -> addValue(values, ordinal));
            return 1;
        }
        int count = Math.min(mostRows, batch.rows() - taken);
        for (int ordinal = 0; ordinal < columnCount(); ordinal++) {
            FieldVector vector = batch.vectors().get(ordinal);
            // A short decimal is sent to the device in another layout than it comes back in.
            if (types.get(ordinal) instanceof DecimalType
                    && !HostBatch.isOfType(vector, column(ordinal).type())) {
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
        moveHeldToHost();
        if (batch != null) {
            rowsOfBatch = rowsOfBatch == null ? new BatchRows(batch, types) : rowsOfBatch;
            return rowsOfBatch.at(taken++);
        }
        InternalRow given = requireNonNull(row);
        row = null;
        return given;
    }
}
