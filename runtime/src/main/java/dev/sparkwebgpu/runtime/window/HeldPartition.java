package dev.sparkwebgpu.runtime.window;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.RowChoice;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.runtime.column.PackedInput;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;

/** The rows of one window partition, in pieces that are kept on the heap or in files and can be read in any order. */
public final class HeldPartition implements AutoCloseable {
    // A chunk has up to six pieces of its own, and a neighbouring piece on each side.
    private static final int PIECES_PER_BATCH = 8;

    private record Piece(BatchStore store, long firstRow, long firstByte) {
        PackedBatch read() {
            PackedBatch rows = store.iterator().next();
            store.seal();
            return rows;
        }
    }

    /**
     * The pieces from {@code start} up to {@code limit}. Output is computed for those from {@code first} up to
     * {@code end}; the others are neighbours that frames can reach.
     */
    record Chunk(int start, int first, int end, int limit) {}

    private final List<DataType> types;
    private final BatchStore.Room room;
    private final BatchSize size;
    private final BatchBuilder builder;
    private final List<Piece> pieces = new ArrayList<>();
    private long rows;
    private long bytes;

    /** {@code size} bounds the batches that are added, and a chunk without its neighbours. */
    public HeldPartition(List<DataType> types, BatchStore.Room room, BatchSize size) {
        this.types = types;
        this.room = room;
        this.size = size;
        builder = new BatchBuilder(SparkTypes.inputCarriers(types), HostMemory.allocator());
    }

    public void add(HostBatch batch, int first, int end) {
        int most = (int) Sizes.ceilDiv(batch.rows(), PIECES_PER_BATCH);
        for (int row = first; row < end; row += most) {
            PackedBatch packed = PackedBatch.of(batch, RowChoice.range(row, Math.min(most, end - row)));
            BatchStore store = new BatchStore(room);
            pieces.add(new Piece(store, rows, bytes));
            store.add(packed);
            store.seal();
            rows += packed.rows();
            bytes += packed.unpackedBytes();
        }
    }

    /**
     * Divides the pieces into chunks, in order. Each chunk includes at least {@code reach} neighbouring rows on each
     * side, as far as the partition has them.
     */
    List<Chunk> chunks(int reach) {
        List<Chunk> chunks = new ArrayList<>();
        for (int first = 0;
                first < pieces.size();
                first = chunks.get(chunks.size() - 1).end()) {
            int end = first + 1;
            while (end < pieces.size() && fits(first, end + 1, PIECES_PER_BATCH - 2)) {
                end++;
            }
            int start = first;
            while (start > 0 && rowsBetween(start, first) < reach) {
                start--;
            }
            int limit = end;
            while (limit < pieces.size() && rowsBetween(end, limit) < reach) {
                limit++;
            }
            chunks.add(new Chunk(start, first, end, limit));
        }
        return chunks;
    }

    /** Whether a range of pieces fits in the given number of eighths of a batch. */
    private boolean fits(int first, int end, int eighths) {
        long taken = firstByte(end) - firstByte(first);
        return rowsBetween(first, end) * PIECES_PER_BATCH <= (long) size.rows() * eighths
                && taken * PIECES_PER_BATCH <= size.bytes() * eighths;
    }

    long rowsBetween(int first, int end) {
        return firstRow(end) - firstRow(first);
    }

    private long firstRow(int piece) {
        return piece == pieces.size() ? rows : pieces.get(piece).firstRow();
    }

    /**
     * Returns a chunk's rows, in a batch that the caller closes. Throws {@link DeviceFailure} if the rows are too many
     * for the device.
     */
    HostBatch read(Chunk chunk, long mostRows, long mostBytes) {
        long chunkRows = rowsBetween(chunk.start(), chunk.limit());
        long chunkBytes = firstByte(chunk.limit()) - firstByte(chunk.start());
        if (rows > Integer.MAX_VALUE || chunkRows > mostRows || chunkBytes > mostBytes) {
            throw new DeviceFailure(
                    new DoesNotFitException("A window's partition is too long, or its frame too wide for the budget"));
        }
        builder.start();
        pieces.subList(chunk.start(), chunk.limit())
                .forEach(piece -> piece.read().appendTo(builder));
        return builder.build((int) chunkRows);
    }

    private long firstByte(int piece) {
        return piece == pieces.size() ? bytes : pieces.get(piece).firstByte();
    }

    /** Returns all rows, without using the device. */
    public Iterator<InternalRow> rows() {
        return PackedInput.rowsOf(types, Scala.mapped(pieces.iterator(), Piece::read));
    }

    public void clear() {
        pieces.forEach(piece -> piece.store().close());
        pieces.clear();
        rows = 0;
        bytes = 0;
    }

    @Override
    public void close() {
        clear();
        builder.close();
    }
}
