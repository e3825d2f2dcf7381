package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.PackedRows;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Gathers small packed batches into larger ones. The columns have the types of {@link SparkTypes#inputCarriers}. */
public final class PackedInput implements StageInput {
    private final List<DataType> types;
    private final List<ColumnType> carriers;
    private final Iterator<PackedBatch> batches;
    private final Supplier<@Nullable UnsafeRow> wideRows;
    private final BatchBuilder builder;
    private final Deque<PackedBatch> peeked = new ArrayDeque<>();

    private @Nullable UnsafeRow wideRow;

    public PackedInput(List<DataType> types, Iterator<PackedBatch> batches) {
        this(types, batches, () -> null);
    }

    /**
     * Whenever {@code batches} reports no next batch, {@code wideRows} is asked for a row. If it returns one, more
     * batches may follow that row.
     */
    public PackedInput(List<DataType> types, Iterator<PackedBatch> batches, Supplier<@Nullable UnsafeRow> wideRows) {
        this.wideRows = wideRows;
        this.types = types;
        this.batches = batches;
        carriers = SparkTypes.inputCarriers(types);
        builder = new BatchBuilder(carriers, HostMemory.allocator());
    }

    @Override
    public @Nullable Batch next(BatchSize size) {
        // Allow twice the host's limit, because packed rows take far less memory on the host than on the device.
        List<PackedBatch> taken = take(new BatchSize(size.rows(), Math.min(2 * size.bytes(), size.deviceBytes())));
        return taken.isEmpty() ? null : new PackedRows(carriers, taken, HostMemory.allocator());
    }

    @Override
    public @Nullable HostBatch nextOnHost(BatchSize size) {
        List<PackedBatch> taken = take(size);
        return taken.isEmpty() ? null : PackedBatch.unpack(taken, builder);
    }

    @Override
    public boolean isAtEnd() {
        return !hasBatch() && !isAtWideRow();
    }

    /** Takes the pieces of the next batch, still packed. Returns an empty list at the end. */
    public List<PackedBatch> take(BatchSize size) {
        List<PackedBatch> taken = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        while (hasBatch()) {
            PackedBatch batch = takeBatch();
            long added = batch.unpackedBytes();
            if ((bytes + added <= size.bytes() && rows + batch.rows() <= size.rows()) || rows + batch.rows() == 1) {
                taken.add(batch);
                rows += batch.rows();
                bytes += added;
            } else if (rows > 0) {
                peeked.addFirst(batch);
                break;
            } else {
                List<PackedBatch> halves = batch.halves(carriers, HostMemory.allocator());
                peeked.addFirst(halves.get(1));
                peeked.addFirst(halves.get(0));
            }
        }
        if (taken.isEmpty() && isAtWideRow()) {
            throw WideRow.refusal();
        }
        return taken;
    }

    private boolean hasBatch() {
        return !peeked.isEmpty() || (wideRow == null && batches.hasNext());
    }

    private PackedBatch takeBatch() {
        return peeked.isEmpty() ? batches.next() : peeked.removeFirst();
    }

    private boolean isAtWideRow() {
        if (wideRow == null && !hasBatch()) {
            wideRow = wideRows.get();
        }
        return wideRow != null;
    }

    @Override
    public @Nullable UnsafeRow takeWideRow() {
        UnsafeRow taken = isAtWideRow() ? wideRow : null;
        wideRow = null;
        return taken;
    }

    @Override
    public Iterator<InternalRow> rowsOf(Batch batch) {
        return batch instanceof PackedRows packed
                ? rowsOf(types, packed.pieces().iterator())
                : new BatchRows((HostBatch) batch, types);
    }

    @Override
    public Iterator<InternalRow> rest() {
        return Scala.concat(new ClosingBatchIterator<Iterator<InternalRow>>(
                this,
                () -> hasBatch() ? PackedBatch.unpack(List.of(takeBatch()), builder) : null,
                batch -> new BatchRows(batch, types),
                row -> List.<InternalRow>of(row).iterator()));
    }

    public static Iterator<InternalRow> rowsOf(List<DataType> types, Iterator<PackedBatch> batches) {
        return unpacked(types, batches, batch -> new BatchRows(batch, types));
    }

    public static Iterator<InternalRow> rowsBackwards(List<DataType> types, List<PackedBatch> batches) {
        return unpacked(types, new ArrayDeque<>(batches).descendingIterator(), batch -> {
            BatchRows rows = new BatchRows(batch, types);
            return Scala.<Integer, InternalRow>mapped(
                    IntStream.range(0, batch.rows()).iterator(), row -> rows.at(batch.rows() - 1 - row));
        });
    }

    private static Iterator<InternalRow> unpacked(
            List<DataType> types, Iterator<PackedBatch> batches, Function<HostBatch, Iterator<InternalRow>> rows) {
        PackedInput input = new PackedInput(types, batches);
        return Scala.concat(Scala.mapped(
                ClosingBatchIterator.batches(
                        input,
                        () -> batches.hasNext() ? PackedBatch.unpack(List.of(batches.next()), input.builder) : null),
                rows::apply));
    }

    @Override
    public void close() {
        builder.close();
    }
}
