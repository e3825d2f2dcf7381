package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.bridge.KryoBlock;
import java.nio.LongBuffer;
import org.apache.spark.SparkRuntimeException;

/**
 * Lists the input rows that one tile holds.
 *
 * @param tile the tile's id, which is unique among all tasks
 * @param columns the length of a row, or {@link #UNKNOWN} if the task has seen only null rows
 * @param presentRows the number of rows that are not null
 * @param indices the indices of the non-null rows, in the tile's order, followed by the indices of the null rows
 */
record TileIndex(long tile, int columns, int presentRows, LongBuffer indices) {
    static final int UNKNOWN = -1;

    static TileIndex read(byte[] bytes) {
        KryoBlock block = KryoBlock.read(bytes);
        return new TileIndex(
                block.label(0),
                (int) block.label(1),
                (int) block.label(2),
                block.values().asLongBuffer());
    }

    byte[] toBytes() {
        KryoBlock block = KryoBlock.allocate(0, indices.limit() * Long.BYTES, tile, columns, presentRows);
        block.values().asLongBuffer().put(indices.duplicate());
        return block.bytes();
    }

    /** Keeps only the first row, which is enough to detect that the rows of two tasks differ in length. */
    TileIndex firstRowOnly() {
        return new TileIndex(tile, columns, 1, indices.slice(0, 1));
    }

    static SparkRuntimeException ragged(long index, int length, long otherIndex, int otherLength) {
        return TransposeMatrix.VALUES.invalid(
                "all arrays must have one length, but the one at index %d has %d elements and the one at index %d has %d"
                        .formatted(index, length, otherIndex, otherLength));
    }
}
