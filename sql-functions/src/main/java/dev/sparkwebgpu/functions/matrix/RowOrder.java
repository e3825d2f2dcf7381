package dev.sparkwebgpu.functions.matrix;

import static java.util.Objects.requireNonNull;

import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.unsafe.array.ByteArrayMethods;

/**
 * The position of each input row in the output's arrays. The position is the rank of the row's index among all indices.
 */
final class RowOrder {
    /**
     * The positions of one tile's non-null rows.
     *
     * @param consecutive whether each rank is one more than the previous rank, as when the input is sorted
     */
    record Places(IntBuffer ranks, boolean consecutive) {}

    private final Map<Long, Places> byTile = new HashMap<>();
    private final BitSet nullRows = new BitSet();
    private final int columns;
    private final int rows;

    /** Throws if two rows have arrays of different lengths, or the same index. */
    RowOrder(List<TileIndex> tiles) {
        columns = commonLength(tiles);
        long[] sorted = sortedIndices(tiles);
        rows = sorted.length;
        tiles.forEach(tile -> place(tile, sorted));
    }

    private static int commonLength(List<TileIndex> tiles) {
        List<TileIndex> filled =
                tiles.stream().filter(tile -> tile.presentRows() > 0).toList();
        for (TileIndex tile : filled) {
            TileIndex first = filled.get(0);
            if (tile.columns() != first.columns()) {
                throw TileIndex.ragged(
                        first.indices().get(0), first.columns(), tile.indices().get(0), tile.columns());
            }
        }
        return filled.isEmpty() ? 0 : filled.get(0).columns();
    }

    private static long[] sortedIndices(List<TileIndex> tiles) {
        long rows = tiles.stream().mapToLong(tile -> tile.indices().limit()).sum();
        if (rows > ByteArrayMethods.MAX_ROUNDED_ARRAY_LENGTH) {
            throw RowAssembler.tooLong(rows);
        }
        LongBuffer all = LongBuffer.allocate((int) rows);
        tiles.forEach(tile -> all.put(tile.indices().duplicate()));
        long[] sorted = all.array();
        Arrays.sort(sorted);
        for (int rank = 1; rank < sorted.length; rank++) {
            if (sorted[rank] == sorted[rank - 1]) {
                throw TransposeMatrix.INDEX.invalid(
                        "each row needs its own index, but more than one has " + sorted[rank]);
            }
        }
        return sorted;
    }

    private void place(TileIndex tile, long[] sorted) {
        int[] ranks = new int[tile.presentRows()];
        boolean consecutive = true;
        int rank = -1;
        for (int row = 0; row < tile.indices().limit(); row++) {
            long index = tile.indices().get(row);
            rank = rank + 1 < sorted.length && sorted[rank + 1] == index
                    ? rank + 1
                    : Arrays.binarySearch(sorted, index);
            if (row < ranks.length) {
                ranks[row] = rank;
                consecutive &= rank == ranks[0] + row;
            } else {
                nullRows.set(rank);
            }
        }
        byTile.put(tile.tile(), new Places(IntBuffer.wrap(ranks), consecutive));
    }

    int rows() {
        return rows;
    }

    int columns() {
        return columns;
    }

    /** A bitmap of the ranks whose rows are null. Trailing words of zeros are left out. */
    long[] nullRows() {
        return nullRows.toLongArray();
    }

    Places placesOf(long tile) {
        return requireNonNull(byTile.get(tile));
    }
}
