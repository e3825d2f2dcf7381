package dev.sparkwebgpu.bridge;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.sparkwebgpu.kernels.column.ColumnType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;

/** A batch on the heap, as a {@link KryoColumn} for each column. It needs no closing. */
public record PackedBatch(int rows, List<byte[]> columns) {
    public static PackedBatch of(HostBatch batch) {
        return of(batch, RowChoice.range(0, batch.rows()));
    }

    public static PackedBatch of(HostBatch batch, RowChoice rows) {
        return new PackedBatch(
                rows.count(),
                IntStream.range(0, batch.types().size())
                        .mapToObj(column -> KryoColumn.write(
                                batch.types().get(column), batch.vectors().get(column), rows))
                        .toList());
    }

    /** Unpacks several batches into one, which the caller closes. */
    public static HostBatch unpack(List<PackedBatch> all, BatchBuilder builder) {
        builder.start();
        all.forEach(batch -> batch.appendTo(builder));
        return builder.build(all.stream().mapToInt(PackedBatch::rows).sum());
    }

    /** Unpacks selected columns of several batches into one newly allocated batch, which the caller closes. */
    public static HostBatch unpack(
            List<PackedBatch> all, List<Integer> columns, List<ColumnType> types, BufferAllocator allocator) {
        try (BatchBuilder builder = new BatchBuilder(types, allocator)) {
            return unpack(select(all, columns), builder);
        }
    }

    /** Returns the batches with only the selected columns. */
    public static List<PackedBatch> select(List<PackedBatch> all, List<Integer> columns) {
        return all.stream()
                .map(batch -> new PackedBatch(
                        batch.rows, columns.stream().map(batch.columns::get).toList()))
                .toList();
    }

    /** Splits this batch into its first and second half. */
    public List<PackedBatch> halves(List<ColumnType> types, BufferAllocator allocator) {
        try (BatchBuilder builder = new BatchBuilder(types, allocator);
                HostBatch whole = unpack(List.of(this), builder)) {
            return List.of(
                    of(whole, RowChoice.range(0, rows / 2)), of(whole, RowChoice.range(rows / 2, rows - rows / 2)));
        }
    }

    public void appendTo(BatchBuilder builder) {
        for (int column = 0; column < columns.size(); column++) {
            KryoColumn.append(columns.get(column), builder.column(column));
        }
    }

    public long bytes() {
        return columns.stream().mapToLong(column -> column.length).sum();
    }

    /** The approximate size in Arrow's layout. Each row counts at least one byte, even if there are no columns. */
    public long unpackedBytes() {
        return columns.stream().mapToLong(KryoColumn::unpackedBytes).sum() + rows * (1L + columns.size() / Byte.SIZE);
    }

    /** An upper bound on the bytes that {@link #write} produces. */
    public int writtenBytes() {
        return Math.toIntExact(bytes() + (2L + columns.size()) * Integer.BYTES);
    }

    public void write(Output output) {
        output.writeInt(rows);
        output.writeInt(columns.size());
        for (byte[] column : columns) {
            output.writeInt(column.length);
            output.writeBytes(column);
        }
    }

    /** Reads only the start of what {@link #write} produced. */
    public static int readRowCount(Input input) {
        return input.readInt();
    }

    public static PackedBatch read(Input input) {
        int rows = readRowCount(input);
        int columns = input.readInt();
        return new PackedBatch(
                rows,
                Stream.generate(() -> input.readBytes(input.readInt()))
                        .limit(columns)
                        .toList());
    }
}
