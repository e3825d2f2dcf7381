package dev.sparkwebgpu.runtime.sort;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.BatchPartitioner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.RowChoice;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Sorted rows, stored in chunks. All rows are added first, and then taken from the front. */
final class SortedRun implements AutoCloseable {
    private static final int FIRST_PIECE_ROWS = 1024;

    private final SortedRuns.Format format;
    private final BatchStore store;
    private final BatchBuilder builder;
    private final List<PackedBatch> taken = new ArrayList<>();
    private @Nullable Iterator<PackedBatch> chunks;
    private @Nullable Chunk chunk;
    private int position;

    private record Chunk(PackedBatch packed, HostBatch batch, InternalRow last) {}

    SortedRun(SortedRuns.Format format, BatchStore.Room room) {
        this.format = format;
        store = new BatchStore(room);
        builder = new BatchBuilder(format.types(), HostMemory.allocator());
    }

    void add(HostBatch sorted, long chunkBytes) {
        int count = FIRST_PIECE_ROWS;
        for (int first = 0; first < sorted.rows(); ) {
            PackedBatch piece = PackedBatch.of(sorted, RowChoice.range(first, Math.min(count, sorted.rows() - first)));
            long bytes = format.deviceBytes(piece);
            // The size of strings is known only after packing, so a piece that is too large is packed again with fewer
            // rows.
            count = (int) Math.max(1, piece.rows() * chunkBytes / 8 * 7 / bytes);
            if (bytes <= chunkBytes || piece.rows() == 1) {
                store.add(piece);
                first += piece.rows();
            }
        }
    }

    void seal() {
        store.seal();
    }

    long rows() {
        return store.rows();
    }

    private Iterator<PackedBatch> chunks() {
        chunks = chunks == null ? store.iterator() : chunks;
        return chunks;
    }

    /** Loads the next chunk if necessary. Returns false once every row has been taken. */
    boolean hasChunk() {
        if (chunk == null && chunks().hasNext()) {
            PackedBatch packed = chunks().next();
            HostBatch batch = PackedBatch.unpack(List.of(packed), builder);
            BatchRows rows = new BatchRows(batch, format.rowTypes());
            chunk = new Chunk(packed, batch, rows.at(batch.rows() - 1).copy());
            position = 0;
        }
        return chunk != null;
    }

    InternalRow lastOfChunk() {
        return requireNonNull(chunk).last();
    }

    /** Takes the rest of the current chunk, and returns the bytes that those rows need on the device. */
    long takeChunk() {
        take(requireNonNull(chunk).packed().rows());
        return format.deviceBytes(taken.get(taken.size() - 1));
    }

    /** Takes rows of the current chunk, stopping before the first row that passes the test. */
    void takeUntil(Predicate<InternalRow> test) {
        Chunk open = requireNonNull(chunk);
        BatchRows rows = new BatchRows(open.batch(), format.rowTypes());
        take(BatchPartitioner.firstWhere(position, open.packed().rows(), row -> test.test(rows.at(row))));
    }

    private void take(int end) {
        Chunk open = requireNonNull(chunk);
        if (end > position) {
            taken.add(
                    end - position == open.packed().rows()
                            ? open.packed()
                            : PackedBatch.of(open.batch(), RowChoice.range(position, end - position)));
            position = end;
        }
        if (end == open.packed().rows()) {
            closeChunk();
        }
    }

    /** The rows taken so far. The caller clears the list once the rows are safely stored elsewhere. */
    List<PackedBatch> taken() {
        return taken;
    }

    /** The {@link #taken} rows, followed by all rows that have not been taken. */
    Iterator<PackedBatch> rest() {
        if (chunk != null) {
            takeChunk();
        }
        return Scala.concat(List.of(taken.iterator(), chunks()).iterator());
    }

    private void closeChunk() {
        if (chunk != null) {
            chunk.batch().close();
            chunk = null;
        }
    }

    @Override
    public void close() {
        closeChunk();
        builder.close();
        store.close();
    }
}
