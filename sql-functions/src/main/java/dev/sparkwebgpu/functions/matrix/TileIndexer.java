package dev.sparkwebgpu.functions.matrix;

import java.nio.LongBuffer;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.complex.ListVector;

/** Checks the rows of one task's tiles, and records their indices. */
final class TileIndexer {
    private long nextTile;
    private int columns = TileIndex.UNKNOWN;
    private long firstIndex;

    TileIndexer(int partition) {
        nextTile = (long) partition << Integer.SIZE;
    }

    TileIndex index(BaseIntVector index, ListVector values, int rows) {
        int presentRows = rows - values.getNullCount();
        long[] indices = new long[rows];
        int present = 0;
        int absent = presentRows;
        for (int row = 0; row < rows; row++) {
            if (index.isNull(row)) {
                throw TransposeMatrix.INDEX.invalid("every row needs an index, but one has NULL");
            }
            if (values.isNull(row)) {
                indices[absent++] = index.getValueAsLong(row);
            } else {
                indices[present++] = index.getValueAsLong(row);
                checkLength(
                        index.getValueAsLong(row), values.getElementEndIndex(row) - values.getElementStartIndex(row));
            }
        }
        return new TileIndex(nextTile++, columns, presentRows, LongBuffer.wrap(indices));
    }

    private void checkLength(long index, int length) {
        if (columns == TileIndex.UNKNOWN) {
            columns = length;
            firstIndex = index;
        } else if (length != columns) {
            throw TileIndex.ragged(firstIndex, columns, index, length);
        }
    }
}
