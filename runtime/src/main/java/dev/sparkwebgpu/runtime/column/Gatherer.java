package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.ColumnBuilder;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the output of a Spark operator into large Arrow batches.
 *
 * <p>An error of that operator is delayed until the rows before it are returned. Under a LIMIT, Spark might stop before
 * the bad row.
 */
public abstract class Gatherer implements StageInput {
    // Gathering is slow beside the device's fixed costs, so a larger batch would only overlap less with it.
    private static final long LARGEST_BYTES = 16 << 20;
    private final DataType[] types;
    private final List<ColumnType> carriers;
    // One batch is gathered while the one before it is on the device.
    private BatchBuilder builder;
    private BatchBuilder spare;
    private final List<@Nullable UnsafeProjection> packers = new ArrayList<>();
    private @Nullable Exception deferred;
    private long rowsToSkip;
    private long largestBytes = LARGEST_BYTES;
    private boolean gathersWideRows;
    private boolean ended;

    Gatherer(List<DataType> types, List<ColumnType> carriers) {
        this.types = types.toArray(DataType[]::new);
        this.carriers = carriers;
        builder = new BatchBuilder(carriers, HostMemory.allocator());
        spare = new BatchBuilder(carriers, HostMemory.allocator());
        for (DataType type : types) {
            packers.add(
                    SparkTypes.isOpaque(type)
                            ? UnsafeProjection.create(
                                    Scala.<Expression>seq(List.of(new BoundReference(packers.size(), type, true))))
                            : null);
        }
    }

    /** Gathers into columns of the {@link SparkTypes#inputCarriers}. */
    public static Gatherer ofRows(List<DataType> types, Iterator<InternalRow> rows) {
        return new RowGatherer(types, SparkTypes.inputCarriers(types), rows);
    }

    /** Gathers into columns of the {@link SparkTypes#inputCarriers}. */
    public static Gatherer ofBatches(List<DataType> types, Iterator<ColumnarBatch> batches) {
        return new VectorGatherer(types, SparkTypes.inputCarriers(types), batches);
    }

    /** Gathers into columns of the {@link SparkTypes#carriers}, which Spark can read as vectors. */
    public static Gatherer ofOutputRows(List<DataType> types, Iterator<InternalRow> rows) {
        return new RowGatherer(types, SparkTypes.carriers(types), rows);
    }

    /** Gathers a stage's own batches and rows into columns of the {@link SparkTypes#inputCarriers}. */
    public static Gatherer ofStage(List<DataType> types, Iterator<?> elements) {
        return new StageGatherer(types, elements);
    }

    /** Gathers from batches or from rows. The iterator may have more after it has said that it has none. */
    @SuppressWarnings("unchecked")
    public static Gatherer of(List<DataType> types, boolean columnar, Iterator<?> units) {
        return columnar
                ? ofBatches(types, (Iterator<ColumnarBatch>) units)
                : ofRows(types, (Iterator<InternalRow>) units);
    }

    /** Runs the operator until there is a row that has not been taken. Returns false at the end of the input. */
    abstract boolean fetch();

    /** Takes at least one of the rows that were fetched, and at most this many. Returns how many. */
    abstract int addSome(int mostRows);

    /** Takes one of the rows that were fetched. */
    abstract InternalRow takeRow();

    /** Whether the first of the rows that were fetched is a {@link WideRow}. */
    abstract boolean isAtWideRow();

    /** The rows that were fetched, if they are in a stage's own batch. */
    @Nullable
    StageRows stageRows() {
        return null;
    }

    /** Whether the rows that were fetched are still on the device. Reading them brings them to the host. */
    boolean isAtHeldRows() {
        return false;
    }

    /** Takes some of the {@link #stageRows}, without adding them. */
    void passOver(int rows) {}

    /** For rows so long that a batch of the usual size has too few to keep the device busy. */
    public final Gatherer inLargerBatches() {
        largestBytes = 2 * LARGEST_BYTES;
        return this;
    }

    /** Puts wide rows into batches like any other, for a caller that has no other way for them. */
    public final Gatherer includingWideRows() {
        gathersWideRows = true;
        return this;
    }

    @Override
    public final @Nullable UnsafeRow takeWideRow() {
        if (gathersWideRows || !hasRows() || !isAtWideRow()) {
            return null;
        }
        InternalRow row = takeRow();
        return row instanceof UnsafeRow unsafe
                ? unsafe
                : UnsafeProjection.create(types).apply(row);
    }

    /** Drops the rows that come next. */
    public final void skip(long rows) {
        rowsToSkip += rows;
    }

    @Override
    public Iterator<InternalRow> rowsOf(Batch batch) {
        return new BatchRows((HostBatch) batch, List.of(types));
    }

    /** Whether {@link #next} would give rows. It is false at the end, and before an error that {@code next} will throw. */
    public final boolean hasRows() {
        return deferred == null && fetchOrDefer();
    }

    @Override
    public final @Nullable Batch next(BatchSize size) {
        HeldRows held = takeHeld(
                rows -> rows.batch().rows() <= size.rows() && rows.batch().bytes() <= size.deviceBytes());
        return held != null ? held.batch().lent() : nextOnHost(size);
    }

    @Override
    public boolean isAtEnd() {
        return ended && deferred == null;
    }

    @Override
    public final @Nullable HostBatch nextOnHost(BatchSize size) {
        return shareOrGather(size, Math.min(size.bytes(), largestBytes));
    }

    @Override
    public final @Nullable HostBatch nextLargeOnHost(BatchSize size) {
        return shareOrGather(size, size.bytes());
    }

    private @Nullable HostBatch shareOrGather(BatchSize size, long mostGatheredBytes) {
        HostBatch shared = share(size.rows(), size.bytes());
        return shared != null ? shared : gather(size.rows(), mostGatheredBytes);
    }

    private @Nullable HostBatch share(int mostRows, long mostBytes) {
        StageRows source = hasRows() ? stageRows() : null;
        int rows = source == null ? 0 : source.worthSharing(mostRows, mostBytes / 8 * 7);
        if (source == null || rows == 0) {
            return null;
        }
        HostBatch shared = source.share(rows, List.of(types), carriers);
        passOver(rows);
        return shared;
    }

    private @Nullable HostBatch gather(int mostRows, long mostBytes) {
        throwDeferred();
        if (builder.isShared()) {
            BatchBuilder busy = builder;
            builder = spare;
            spare = busy;
        }
        builder.start();
        int rows = 0;
        long bytes = 0;

        // Stopping a little short keeps most batches within a buffer of that size.
        while (rows < mostRows && bytes < mostBytes / 8 * 7 && hasRows() && (rows == 0 || !isAtHeldRows())) {
            if (!gathersWideRows && isAtWideRow()) {
                if (rows == 0) {
                    throw WideRow.refusal();
                }
                break;
            }
            long likelyToFit = (mostBytes - bytes) / 2 * rows / Math.max(bytes, 1);
            rows += addSome((int) Math.min(mostRows - rows, Math.max(1, Math.min(likelyToFit, 8L * rows))));
            bytes = Math.max(builder.bytes(), rows);
        }
        if (rows == 0) {
            throwDeferred();
            return null;
        }
        return builder.build(rows);
    }

    @Override
    public final Iterator<InternalRow> rest() {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                throwDeferred();
                return fetchWanted();
            }

            @Override
            public InternalRow next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return takeRow();
            }
        };
    }

    private boolean fetchWanted() {
        for (; rowsToSkip > 0 && fetch(); rowsToSkip--) {
            takeRow();
        }
        rowsToSkip = 0;
        return fetch();
    }

    private boolean fetchOrDefer() {
        try {
            ended = !fetchWanted();
            return !ended;
        } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
            deferred = failure;
            return false;
        }
    }

    /** Throws the error that ended the last batch, if one did. */
    public final void throwDeferred() {
        if (deferred != null) {
            Platform.throwException(deferred);
        }
    }

    final int columnCount() {
        return packers.size();
    }

    final ColumnBuilder column(int ordinal) {
        return builder.column(ordinal);
    }

    final boolean isOpaque(int ordinal) {
        return packers.get(ordinal) != null;
    }

    final void addValue(InternalRow row, int ordinal) {
        UnsafeProjection packer = packers.get(ordinal);
        if (row.isNullAt(ordinal)) {
            column(ordinal).addNull();
        } else if (types[ordinal] instanceof DecimalType decimal
                && column(ordinal).type() == Primitive.LONG) {
            Decimal value = row.getDecimal(ordinal, decimal.precision(), decimal.scale());
            Platform.putLong(null, column(ordinal).addValues(1), ValueAppender.unscaledLong(value, decimal.scale()));
        } else if (packer == null) {
            ValueAppender.add(row, ordinal, column(ordinal));
        } else {
            UnsafeRow packed = packer.apply(row);
            packed.writeToMemory(null, column(ordinal).addText(packed.getSizeInBytes()));
        }
    }

    @Override
    public final void close() {
        builder.close();
        spare.close();
    }
}
