package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;
import org.apache.spark.unsafe.bitset.BitSetMethods;

/**
 * Converts batches of scalars to exactly the bytes that Spark's row writer would produce. A block of rows is written
 * one column at a time, so a few short loops serve every schema and stay JIT-compiled from query to query.
 */
public final class RowBlocks {
    private static final int MOST_ROWS = 512;
    // Small enough to stay in a core's cache while each column passes over it.
    private static final int BLOCK_BYTES = 32 << 10;
    private static final int LONG_DECIMAL_BYTES = 16;

    private final List<ScalarType> types;
    private final int nullBytes;
    private final int wordBytes;
    private final int leastRowBytes;
    private final UnsafeRow row;
    private final long[] sizes = new long[MOST_ROWS];
    private final int[] starts = new int[MOST_ROWS];
    // For each row, the offset at which its next variable-length value goes.
    private final int[] tails = new int[MOST_ROWS];
    private byte[] block = new byte[0];

    public RowBlocks(List<DataType> sparkTypes) {
        types = sparkTypes.stream()
                .map(type -> SparkTypes.scalar(type).orElseThrow())
                .toList();
        nullBytes = UnsafeRow.calculateBitSetWidthInBytes(types.size());
        wordBytes = nullBytes + Long.BYTES * types.size();
        leastRowBytes = wordBytes
                + LONG_DECIMAL_BYTES
                        * (int) types.stream()
                                .filter(type -> type.register() == Register.BIG)
                                .count();
        row = new UnsafeRow(types.size());
    }

    public static boolean reads(ColumnarBatch batch) {
        return IntStream.range(0, batch.numCols()).allMatch(column -> batch.column(column) instanceof ResultVector);
    }

    /**
     * Returns the rows of a batch, which must stay open. One row object is reused for all rows, and each call
     * invalidates the previous iterator.
     */
    public Iterator<InternalRow> rowsOf(ColumnarBatch batch) {
        return new Iterator<>() {
            private final int rows = batch.numRows();
            private int next;
            private int blockStart;
            private int blockEnd;

            @Override
            public boolean hasNext() {
                return next < rows;
            }

            @Override
            public InternalRow next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                if (next == blockEnd) {
                    blockStart = next;
                    blockEnd += writeBlock(batch, next);
                }
                int index = next++ - blockStart;
                row.pointTo(block, startOf(index), tails[index]);
                return row;
            }
        };
    }

    private int writeBlock(ColumnarBatch batch, int first) {
        int count = layOut(batch, first);
        for (int column = 0; column < types.size(); column++) {
            ResultVector vector = (ResultVector) batch.column(column);
            ScalarType type = types.get(column);
            if (type.register() == Register.TEXT) {
                writeText(vector, column, first, count);
            } else if (type instanceof FixedPoint decimal && type.register() == Register.BIG) {
                writeLongDecimals(vector, decimal, column, first, count);
            } else {
                writeWords(vector, type.bits(), column, first, count);
            }
        }
        return count;
    }

    /** Zeroes space for as many rows as fit in a block, and for at least one. Returns the number of rows. */
    private int layOut(ColumnarBatch batch, int first) {
        int most = Math.min(Math.min(MOST_ROWS, batch.numRows() - first), BLOCK_BYTES / (leastRowBytes + 1) + 1);
        Arrays.fill(sizes, 0, most, leastRowBytes);
        for (int column = 0; column < types.size(); column++) {
            if (types.get(column).register() == Register.TEXT) {
                addTextSizes((ResultVector) batch.column(column), first, most);
            }
        }
        int count = 0;
        int total = 0;
        do {
            starts[count] = total;
            tails[count] = wordBytes;
            total = Math.toIntExact(total + sizes[count++]);
        } while (count < most && total + sizes[count] <= BLOCK_BYTES);
        if (block.length < total) {
            block = new byte[Math.max(total, BLOCK_BYTES)];
        } else {
            Arrays.fill(block, 0, total, (byte) 0);
        }
        return count;
    }

    private void addTextSizes(ResultVector vector, int first, int count) {
        for (int index = 0; index < count; index++) {
            if (!vector.isNullAt(first + index)) {
                sizes[index] += ByteArrayMethods.roundNumberOfBytesToNearestWord(vector.textSize(first + index));
            }
        }
    }

    private void writeWords(ResultVector vector, int bits, int column, int first, int count) {
        for (int index = 0; index < count; index++) {
            if (vector.isNullAt(first + index)) {
                setNull(index, column);
            } else {
                setWord(index, column, vector.wordAt(first + index, bits));
            }
        }
    }

    private void writeText(ResultVector vector, int column, int first, int count) {
        for (int index = 0; index < count; index++) {
            if (vector.isNullAt(first + index)) {
                setNull(index, column);
            } else {
                int size = vector.textSize(first + index);
                long place = append(index, column, size, ByteArrayMethods.roundNumberOfBytesToNearestWord(size));
                Platform.copyMemory(null, vector.textAddress(first + index), block, place, size);
            }
        }
    }

    /**
     * Writes each value in big-endian two's complement, in as few bytes as possible. As in Spark, every value reserves
     * 16 bytes, even a null.
     */
    private void writeLongDecimals(ResultVector vector, FixedPoint type, int column, int first, int count) {
        int mostBits = BigInteger.TEN.pow(type.precision()).bitLength();
        for (int index = 0; index < count; index++) {
            if (vector.isNullAt(first + index)) {
                setNull(index, column);
                append(index, column, 0, LONG_DECIMAL_BYTES);
                continue;
            }
            long low = vector.wordAt(first + index, type.bits());
            long high = vector.highWordAt(first + index);
            long sign = high >> (Long.SIZE - 1);
            int bits = high == sign
                    ? Long.SIZE - Long.numberOfLeadingZeros(low ^ sign)
                    : 2 * Long.SIZE - Long.numberOfLeadingZeros(high ^ sign);
            if (bits >= mostBits) {
                // Called only to raise Spark's error if the value has too many digits.
                vector.getDecimal(first + index, type.precision(), type.scale());
            }
            int size = bits / Byte.SIZE + 1;
            long place = append(index, column, size, LONG_DECIMAL_BYTES);
            if (size <= Long.BYTES) {
                putBigEndian(place, low, size);
            } else {
                putBigEndian(place, high, size - Long.BYTES);
                putBigEndian(place + size - Long.BYTES, low, Long.BYTES);
            }
        }
    }

    /** Writes the low {@code bytes} bytes of a word in big-endian order, padded with zeros to eight bytes. */
    private void putBigEndian(long place, long word, int bytes) {
        Platform.putLong(block, place, Long.reverseBytes(word << (Long.SIZE - Byte.SIZE * bytes)));
    }

    /**
     * Points a field at the row's next free bytes, reserves {@code room} of them, and returns their offset in the
     * block.
     */
    private long append(int index, int column, int size, int room) {
        int tail = tails[index];
        tails[index] += room;
        setWord(index, column, ((long) tail << Integer.SIZE) | size);
        return startOf(index) + tail;
    }

    private void setNull(int index, int column) {
        BitSetMethods.set(block, startOf(index), column);
    }

    private void setWord(int index, int column, long word) {
        Platform.putLong(block, startOf(index) + nullBytes + (long) Long.BYTES * column, word);
    }

    private long startOf(int index) {
        return (long) Platform.BYTE_ARRAY_OFFSET + starts[index];
    }
}
