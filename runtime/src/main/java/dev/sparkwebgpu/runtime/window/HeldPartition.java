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
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.PackedInput;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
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
     * Divides the pieces into chunks, in order. Each chunk includes at least {@code reach} neighbouring rows on each side
     * of those within the ranges, as far as the partition has them.
     */
    List<Chunk> chunks(int reach, RangeLimits ranges) {
        Map<Integer, List<InternalRow>> ends = new HashMap<>();
        List<Chunk> chunks = new ArrayList<>();
        for (int first = 0;
                first < pieces.size();
                first = chunks.get(chunks.size() - 1).end()) {
            int end = first + 1;
            while (end < pieces.size() && fits(first, end + 1, PIECES_PER_BATCH - 2)) {
                end++;
            }
            int start = widened(first, -1, reach, ranges, ends);
            int limit = widened(end - 1, 1, reach, ranges, ends) + 1;
            chunks.add(new Chunk(start, first, end, limit));
        }
        return chunks;
    }

    /** The last piece that a piece's rows reach: backwards at side -1, and forwards at side 1. */
    private int widened(int piece, int side, int reach, RangeLimits ranges, Map<Integer, List<InternalRow>> ends) {
        IntFunction<Supplier<InternalRow>> outerRow = number ->
                () -> ends.computeIfAbsent(number, this::firstAndLastRow).get(Math.max(side, 0));
        int outermost = side < 0 ? 0 : pieces.size() - 1;
        int last = piece;
        while (last != outermost && !ranges.isBeyond(outerRow.apply(last), outerRow.apply(piece), side)) {
            last += side;
        }
        for (long passed = 0; last != outermost && passed < reach; passed += rowsBetween(last, last + 1)) {
            last += side;
        }
        return last;
    }

    private List<InternalRow> firstAndLastRow(int piece) {
        try (HostBatch batch = PackedBatch.unpack(List.of(pieces.get(piece).read()), builder)) {
            BatchRows all = new BatchRows(batch, types);
            return List.of(all.at(0).copy(), all.at(batch.rows() - 1).copy());
        }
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
