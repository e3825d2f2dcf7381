package dev.sparkwebgpu.planner.column;

import dev.sparkwebgpu.bridge.ColumnBuilder;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.unsafe.Platform;

/** Adds a range of one of Spark's column vectors to a column. Each common type has a tight loop of its own. */
final class VectorAppender {
    private VectorAppender() {}

    static void addRange(ColumnVector vector, int first, int count, ColumnBuilder column) {
        ColumnType type = column.type();
        if (type instanceof Primitive primitive && primitive.bits() >= Byte.SIZE) {
            addNumbers(vector, first, count, primitive, column);
        } else if (type == Primitive.STRING) {
            addStrings(vector, first, count, column);
        } else if (vector instanceof WritableColumnVector own
                && type instanceof FixedPoint decimal
                && decimal.register() == Register.LONG) {
            addDecimals(own, first, count, decimal, column);
        } else if (vector instanceof WritableColumnVector own && type instanceof ListOf) {
            addLists(own, first, count, column);
        } else {
            ValueAppender.addAll(new ColumnarArray(vector, first, count), column);
        }
    }

    private static void addNumbers(ColumnVector vector, int first, int count, Primitive type, ColumnBuilder column) {
        int width = type.bits() / Byte.SIZE;
        int shift = column.length() - first;
        long origin = column.addValues(count) - (long) first * width;
        int end = first + count;
        for (int row = first; row < end; row++) {
            // The value of a null may be an index past the end of a dictionary.
            int nextNull = nextNull(vector, row, end);
            copyNumbers(vector, row, nextNull, type, origin);
            if (nextNull < end) {
                column.setNull(nextNull + shift);
            }
            row = nextNull;
        }
    }

    private static int nextNull(ColumnVector vector, int first, int end) {
        int row = first;
        while (row < end && !vector.isNullAt(row)) {
            row++;
        }
        return row;
    }

    private static void copyNumbers(ColumnVector vector, int first, int end, Primitive type, long origin) {
        switch (type) {
            case BYTE -> {
                for (int row = first; row < end; row++) {
                    Platform.putByte(null, origin + row, vector.getByte(row));
                }
            }
            case SHORT -> {
                for (int row = first; row < end; row++) {
                    Platform.putShort(null, origin + 2L * row, vector.getShort(row));
                }
            }
            case INT, DATE, MONTHS -> {
                for (int row = first; row < end; row++) {
                    Platform.putInt(null, origin + 4L * row, vector.getInt(row));
                }
            }
            case FLOAT -> {
                for (int row = first; row < end; row++) {
                    Platform.putFloat(null, origin + 4L * row, vector.getFloat(row));
                }
            }
            case DOUBLE -> {
                for (int row = first; row < end; row++) {
                    Platform.putDouble(null, origin + 8L * row, vector.getDouble(row));
                }
            }
            default -> {
                for (int row = first; row < end; row++) {
                    Platform.putLong(null, origin + 8L * row, vector.getLong(row));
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

    /** Spark's own vectors keep a short decimal as an int or a long. */
    private static void addDecimals(
            WritableColumnVector vector, int first, int count, FixedPoint type, ColumnBuilder column) {
        boolean isInt = type.precision() <= Decimal.MAX_INT_DIGITS();
        int shift = column.length() - first;
        long address = column.addValues(count);
        for (int row = first; row < first + count; row++, address += 2 * Long.BYTES) {
            if (vector.isNullAt(row)) {
                column.setNull(row + shift);
            } else {
                ValueAppender.putDecimal(address, isInt ? vector.getInt(row) : vector.getLong(row));
            }
        }
    }

    private static void addLists(WritableColumnVector vector, int first, int count, ColumnBuilder column) {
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
