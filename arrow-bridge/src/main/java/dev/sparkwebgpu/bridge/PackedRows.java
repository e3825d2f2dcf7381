package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.ColumnType;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Several packed batches as one batch for the device. The device unpacks text and the numbers of 32 bits or more, and the host
 * unpacks the other columns.
 */
public final class PackedRows implements Batch {
    private final List<ColumnType> types;
    private final List<PackedBatch> pieces;
    private final BufferAllocator allocator;
    private @Nullable HostBatch unpackedOnHost;

    public PackedRows(List<ColumnType> types, List<PackedBatch> pieces, BufferAllocator allocator) {
        this.types = types;
        this.pieces = List.copyOf(pieces);
        this.allocator = allocator;
    }

    public List<PackedBatch> pieces() {
        return pieces;
    }

    @Override
    public int rows() {
        return pieces.stream().mapToInt(PackedBatch::rows).sum();
    }

    @Override
    public Load load() {
        if (unpackedOnHost == null) {
            List<Integer> columns = IntStream.range(0, types.size())
                    .filter(column -> !Unpacking.takes(types.get(column)))
                    .boxed()
                    .toList();
            unpackedOnHost = PackedBatch.unpack(
                    pieces, columns, columns.stream().map(types::get).toList(), allocator);
        }
        return new Unpacking(types, pieces, new Upload(unpackedOnHost));
    }

    @Override
    public List<Batch> halves(BufferAllocator memory) {
        if (pieces.size() > 1) {
            int half = pieces.size() / 2;
            return List.of(
                    new PackedRows(types, pieces.subList(0, half), memory),
                    new PackedRows(types, pieces.subList(half, pieces.size()), memory));
        }
        return rows() < 2
                ? List.of()
                : pieces.get(0).halves(types, memory).stream()
                        .<Batch>map(half -> new PackedRows(types, List.of(half), memory))
                        .toList();
    }

    @Override
    public void close() {
        if (unpackedOnHost != null) {
            unpackedOnHost.close();
            unpackedOnHost = null;
        }
    }
}
