package dev.sparkwebgpu.functions.matrix;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.List;
import org.apache.spark.SparkRuntimeException;
import org.junit.jupiter.api.Test;

/** The position of each input row in the transposed arrays. */
class RowOrderTest {
    /** A tile's index, as the reduce side reads it from the shuffle. */
    private static TileIndex tile(long id, int columns, int presentRows, long... indices) {
        return TileIndex.read(new TileIndex(id, columns, presentRows, LongBuffer.wrap(indices)).toBytes());
    }

    private static RowOrder.Places places(boolean consecutive, int... ranks) {
        return new RowOrder.Places(IntBuffer.wrap(ranks), consecutive);
    }

    private static void assertRefused(String cause, TileIndex... tiles) {
        String message = assertThrows(SparkRuntimeException.class, () -> new RowOrder(List.of(tiles)))
                .getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void rowsAreRankedByIndexAcrossTiles() {
        RowOrder order = new RowOrder(List.of(tile(7, 4, 2, Long.MAX_VALUE, -5), tile(8, 4, 3, 0, 10, 20)));
        assertEquals(5, order.rows());
        assertEquals(4, order.columns());
        assertEquals(places(false, 4, 0), order.placesOf(7));
        assertEquals(places(true, 1, 2, 3), order.placesOf(8));
        assertArrayEquals(new long[0], order.nullRows());
    }

    @Test
    void nullRowsKeepTheirRankAndHaveNoLength() {
        RowOrder order = new RowOrder(List.of(tile(0, TileIndex.UNKNOWN, 0, 40), tile(1, 2, 2, 10, 30, 20)));
        assertEquals(2, order.columns());
        assertEquals(places(false, 0, 2), order.placesOf(1));
        assertArrayEquals(new long[] {0b1010}, order.nullRows());
    }

    @Test
    void aRepeatedIndexIsRefusedEvenOnANullRow() {
        assertRefused("more than one has 3", tile(0, 2, 2, 1, 3), tile(1, 2, 1, 2, 3));
    }

    @Test
    void rowsOfDifferentLengthsAreRefused() {
        assertRefused("at index 1 has 2 elements and the one at index 9 has 5", tile(0, 2, 1, 1), tile(1, 5, 1, 9));
    }
}
