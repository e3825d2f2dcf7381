package dev.sparkwebgpu.functions.tensor;

import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * How a type's elements are stored in an {@link UnsafeArrayData}, and how to read their bits from other arrays.
 *
 * @param bulk null if Spark has no getter for all elements at once
 */
record PackedFormat(int bytes, Reader reader, @Nullable Bulk bulk) {
    interface Reader {
        long read(ArrayData array, int index);
    }

    /**
     * A getter that returns all elements as a primitive Java array, and the memory offset of such an array's first
     * element.
     */
    record Bulk(Function<ArrayData, Object> getter, int offset) {}

    private static final PackedFormat BOOLEAN = new PackedFormat(
            Byte.BYTES,
            (array, index) -> array.getBoolean(index) ? 1 : 0,
            new Bulk(ArrayData::toBooleanArray, Platform.BOOLEAN_ARRAY_OFFSET));
    private static final PackedFormat BYTE = new PackedFormat(
            Byte.BYTES, ArrayData::getByte, new Bulk(ArrayData::toByteArray, Platform.BYTE_ARRAY_OFFSET));
    private static final PackedFormat SHORT = new PackedFormat(
            Short.BYTES, ArrayData::getShort, new Bulk(ArrayData::toShortArray, Platform.SHORT_ARRAY_OFFSET));
    private static final PackedFormat INT = new PackedFormat(
            Integer.BYTES, ArrayData::getInt, new Bulk(ArrayData::toIntArray, Platform.INT_ARRAY_OFFSET));
    private static final PackedFormat LONG = new PackedFormat(
            Long.BYTES, ArrayData::getLong, new Bulk(ArrayData::toLongArray, Platform.LONG_ARRAY_OFFSET));
    private static final PackedFormat FLOAT = new PackedFormat(
            Float.BYTES,
            (array, index) -> Float.floatToRawIntBits(array.getFloat(index)),
            new Bulk(ArrayData::toFloatArray, Platform.FLOAT_ARRAY_OFFSET));
    private static final PackedFormat DOUBLE = new PackedFormat(
            Double.BYTES,
            (array, index) -> Double.doubleToRawLongBits(array.getDouble(index)),
            new Bulk(ArrayData::toDoubleArray, Platform.DOUBLE_ARRAY_OFFSET));

    /** Returns null for a type whose values an {@link UnsafeArrayData} does not store in place. */
    static @Nullable PackedFormat of(DataType type) {
        if (type instanceof NullType || !UnsafeRow.isFixedLength(type)) {
            return null;
        }
        if (type instanceof DecimalType decimal) {
            return new PackedFormat(
                    Long.BYTES,
                    (array, index) -> array.getDecimal(index, decimal.precision(), decimal.scale())
                            .toUnscaledLong(),
                    null);
        }
        return switch (type.defaultSize()) {
            case Byte.BYTES -> type instanceof BooleanType ? BOOLEAN : BYTE;
            case Short.BYTES -> SHORT;
            case Integer.BYTES -> type instanceof FloatType ? FLOAT : INT;
            default -> type instanceof DoubleType ? DOUBLE : LONG;
        };
    }
}
