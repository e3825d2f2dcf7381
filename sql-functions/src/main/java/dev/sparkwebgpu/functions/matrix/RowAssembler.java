package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.kernels.Sizes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkRuntimeException;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;

/** Builds the output rows as {@code UnsafeRow}s. All rows share one buffer. */
final class RowAssembler {
    // A row starts with three words: its null bits, the index, and the array's offset and size. The array follows,
    // starting with its length and its null bits.
    private static final int ARRAY_WORD = 3;
    private static final int NULLS_WORD = ARRAY_WORD + 1;

    private final CellType cell;
    private final long[] nullRows;
    private final long[] words;
    private final long slots;
    private final UnsafeRow row = new UnsafeRow(2);

    RowAssembler(CellType cell, RowOrder order) {
        this.cell = cell;
        long headerBytes = UnsafeArrayData.calculateHeaderPortionInBytes((long) order.rows());
        long arrayBytes = headerBytes + Sizes.roundUp((long) order.rows() * cell.slotBytes(), Long.BYTES);
        long arrayStart = ARRAY_WORD * Long.BYTES;
        if (arrayStart + arrayBytes > ByteArrayMethods.MAX_ROUNDED_ARRAY_LENGTH) {
            throw tooLong(order.rows());
        }
        nullRows = Arrays.copyOf(order.nullRows(), (int) Sizes.ceilDiv(order.rows(), Long.SIZE));
        words = new long[(int) ((arrayStart + arrayBytes) / Long.BYTES)];
        words[ARRAY_WORD - 1] = (arrayStart << Integer.SIZE) | arrayBytes;
        words[ARRAY_WORD] = order.rows();
        slots = Platform.LONG_ARRAY_OFFSET + arrayStart + headerBytes;
        row.pointTo(words, Platform.LONG_ARRAY_OFFSET, words.length * Long.BYTES);
    }

    static SparkRuntimeException tooLong(long rows) {
        return TransposeMatrix.TABLE.invalid("its " + rows + " rows do not fit one array, which Spark limits to 2 GiB");
    }

    /** One tile's part of a stripe. */
    record Piece(RowOrder.Places places, ByteBuffer validity, ByteBuffer values) {}

    /**
     * Builds the output row for one input column, of the stripe that starts at {@code firstColumn}. The row is valid
     * until the next call.
     */
    UnsafeRow assemble(int column, int firstColumn, List<Piece> pieces) {
        row.setLong(0, column);
        System.arraycopy(nullRows, 0, words, NULLS_WORD, nullRows.length);
        for (Piece piece : pieces) {
            long rows = piece.places().ranks().limit();
            long skipped = (column - firstColumn) * rows;
            copyValues(piece, Plane.cellsBefore(firstColumn * rows, cell.bits()) + skipped);
            if (piece.validity().hasRemaining()) {
                markNulls(piece, Plane.cellsBefore(firstColumn * rows, 1) + skipped);
            }
        }
        return row;
    }

    private void copyValues(Piece piece, long first) {
        int[] ranks = piece.places().ranks().array();
        ByteBuffer values = piece.values();
        long width = cell.slotBytes();
        if (piece.places().consecutive() && cell.bits() == width * Byte.SIZE) {
            long start = Platform.BYTE_ARRAY_OFFSET + values.arrayOffset() + first * width;
            Platform.copyMemory(values.array(), start, words, slots + ranks[0] * width, ranks.length * width);
            return;
        }
        for (int at = 0; at < ranks.length; at++) {
            int offset = (int) ((first + at) * cell.bits() / Byte.SIZE);
            put(
                    ranks[at],
                    switch (cell.bits()) {
                        case 1 -> bit(values, first + at);
                        case Byte.SIZE -> values.get(offset);
                        case Short.SIZE -> values.getShort(offset);
                        case Integer.SIZE -> values.getInt(offset);
                        default -> values.getLong(offset);
                    });
        }
    }

    private void markNulls(Piece piece, long first) {
        int[] ranks = piece.places().ranks().array();
        for (int at = 0; at < ranks.length; at++) {
            if (bit(piece.validity(), first + at) == 0) {
                words[NULLS_WORD + ranks[at] / Long.SIZE] |= 1L << ranks[at];
                // Zero the value of a null, because Spark compares and hashes rows by their bytes.
                put(ranks[at], 0);
            }
        }
    }

    private void put(long rank, long value) {
        switch (cell.slotBytes()) {
            case Byte.BYTES -> Platform.putByte(words, slots + rank, (byte) value);
            case Short.BYTES -> Platform.putShort(words, slots + 2 * rank, (short) value);
            case Integer.BYTES -> Platform.putInt(words, slots + 4 * rank, (int) value);
            default -> Platform.putLong(words, slots + 8 * rank, value);
        }
    }

    private static int bit(ByteBuffer bitmap, long position) {
        return (bitmap.get((int) (position >> 3)) >> (position & 7)) & 1;
    }
}
