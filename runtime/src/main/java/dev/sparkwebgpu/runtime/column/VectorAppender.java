package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.bridge.ColumnBuilder;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.unsafe.Platform;

/**
 * Adds ranges of Spark's column vectors to columns. Numbers pass through a small array: a loop that stores to native
 * memory makes the JIT load the vector's fields again for each value, and is several times slower.
 */
final class VectorAppender {
    private static final int CHUNK = 1024;

    private final int[] ints = new int[CHUNK];
    private final long[] longs = new long[CHUNK];

    void addRange(ColumnVector vector, int first, int count, ColumnBuilder column) {
        ColumnType type = column.type();
        boolean isSparksOwn = vector instanceof WritableColumnVector;
        if (vector instanceof ResultVector ours && ours.canBeCopiedAs(type)) {
            column.addRange(ours.vector(), first, count);
        } else if (type instanceof Primitive primitive && primitive.bits() >= Byte.SIZE) {
            boolean mayHaveNulls = !isSparksOwn || vector.hasNull();
            for (int done = 0; done < count; done += CHUNK) {
                addNumbers(vector, first + done, Math.min(CHUNK, count - done), mayHaveNulls, column);
            }
        } else if (type == Primitive.STRING) {
            addStrings(vector, first, count, column);
        } else if (isSparksOwn && type instanceof ListOf list && !list.isMap()) {
            addLists((WritableColumnVector) vector, first, count, column);
        } else {
            ValueAppender.addAll(new ColumnarArray(vector, first, count), column);
        }
    }

    private void addNumbers(ColumnVector vector, int first, int count, boolean mayHaveNulls, ColumnBuilder column) {
        Primitive type = (Primitive) column.type();
        int start = column.length();
        long address = column.addValues(count);
        for (int at = 0; at < count; at++) {
            // Do not read the value of a null, which may be an index past the end of a dictionary.
            int nextNull = mayHaveNulls ? nextNull(vector, first + at, first + count) - first : count;
            if (type.bits() == Long.SIZE) {
                readLongs(vector, first, at, nextNull);
            } else {
                readInts(vector, type, first, at, nextNull);
            }
            if (nextNull < count) {
                column.setNull(start + nextNull);
            }
            at = nextNull;
        }
        store(type, count, address);
    }

    private static int nextNull(ColumnVector vector, int first, int end) {
        int row = first;
        while (row < end && !vector.isNullAt(row)) {
            row++;
        }
        return row;
    }

    private void readLongs(ColumnVector vector, int first, int from, int to) {
        long[] values = longs;
        if (vector.dataType() instanceof DoubleType) {
            for (int at = from; at < to; at++) {
                values[at] = Double.doubleToRawLongBits(vector.getDouble(first + at));
            }
        } else if (vector.dataType() instanceof DecimalType decimal && !(vector instanceof WritableColumnVector)) {
            for (int at = from; at < to; at++) {
                values[at] = ValueAppender.unscaledLong(
                        vector.getDecimal(first + at, decimal.precision(), decimal.scale()), decimal.scale());
            }
        } else if (DecimalType.is32BitDecimalType(vector.dataType())) {
            // Spark's own vectors keep a short decimal as an int or a long.
            for (int at = from; at < to; at++) {
                values[at] = vector.getInt(first + at);
            }
        } else {
            for (int at = from; at < to; at++) {
                values[at] = vector.getLong(first + at);
            }
        }
    }

    private void readInts(ColumnVector vector, Primitive type, int first, int from, int to) {
        int[] values = ints;
        if (type == Primitive.FLOAT) {
            for (int at = from; at < to; at++) {
                values[at] = Float.floatToRawIntBits(vector.getFloat(first + at));
            }
        } else if (type.bits() < Integer.SIZE) {
            for (int at = from; at < to; at++) {
                values[at] = type == Primitive.BYTE ? vector.getByte(first + at) : vector.getShort(first + at);
            }
        } else {
            for (int at = from; at < to; at++) {
                values[at] = vector.getInt(first + at);
            }
        }
    }

    private void store(Primitive type, int count, long address) {
        switch (type.bits()) {
            case Long.SIZE -> Platform.copyMemory(longs, Platform.LONG_ARRAY_OFFSET, null, address, 8L * count);
            case Integer.SIZE -> Platform.copyMemory(ints, Platform.INT_ARRAY_OFFSET, null, address, 4L * count);
            case Short.SIZE -> {
                for (int at = 0; at < count; at++) {
                    Platform.putShort(null, address + 2L * at, (short) ints[at]);
                }
            }
            default -> {
                for (int at = 0; at < count; at++) {
                    Platform.putByte(null, address + at, (byte) ints[at]);
                }
            }
        }
    }

    private static void addStrings(ColumnVector vector, int first, int count, ColumnBuilder column) {
        for (int row = first; row < first + count; row++) {
            if (vector.isNullAt(row)) {
                column.addNull();
            } else {
                ValueAppender.addText(vector.getUTF8String(row), column);
            }
        }
    }

    private void addLists(WritableColumnVector vector, int first, int count, ColumnBuilder column) {
        for (int row = first; row < first + count; row++) {
            if (vector.isNullAt(row)) {
                column.addNull();
            } else {
                addRange(vector.arrayData(), vector.getArrayOffset(row), vector.getArrayLength(row), column.child(0));
                column.addList();
            }
        }
    }
}
