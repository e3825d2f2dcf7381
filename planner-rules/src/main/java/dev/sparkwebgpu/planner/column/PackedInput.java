package dev.sparkwebgpu.planner.column;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.InputBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.planner.Scala;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Gathers packed batches of the {@link SparkTypes#inputCarriers} into larger ones. */
public final class PackedInput implements StageInput {
    private final List<DataType> types;
    private final List<ColumnType> carriers;
    private final Iterator<PackedBatch> batches;
    private final BatchBuilder builder;
    private @Nullable PackedBatch peeked;

    public PackedInput(List<DataType> types, Iterator<PackedBatch> batches) {
        this.types = types;
        this.batches = batches;
        carriers = SparkTypes.inputCarriers(types);
        builder = new BatchBuilder(carriers, HostMemory.allocator());
    }

    /** A packed batch that is larger than the bounds comes whole. */
    @Override
    public @Nullable HostBatch next(BatchSize size) {
        builder.start();
        int rows = 0;
        long bytes = 0;
        while (peeked != null || batches.hasNext()) {
            peeked = peeked == null ? batches.next() : peeked;
            bytes += peeked.unpackedBytes(carriers);
            if (rows > 0 && (bytes > size.bytes() || (long) rows + peeked.rows() > size.rows())) {
                break;
            }
            peeked.appendTo(builder);
            rows += peeked.rows();
            peeked = null;
        }
        return rows == 0 ? null : builder.build(rows);
    }

    @Override
    public Iterator<InternalRow> rowsOf(InputBatch batch) {
        return new BatchRows((HostBatch) batch, types);
    }

    @Override
    public Iterator<InternalRow> rest() {
        List<PackedBatch> first = Stream.ofNullable(peeked).toList();
        peeked = null;
        return rowsOf(types, Scala.concat(List.of(first.iterator(), batches).iterator()));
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
        return Scala.concat(Scala.mapped(new OneAtATime(input, () -> input.next(new BatchSize(1, 1))), rows::apply));
    }

    @Override
    public void close() {
        builder.close();
    }
}
