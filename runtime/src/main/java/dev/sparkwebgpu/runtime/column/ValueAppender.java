package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.bridge.ColumnBuilder;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.StructOf;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Adds Spark's values, from rows and arrays, to a column. */
public final class ValueAppender {
    private ValueAppender() {}

    public static void add(SpecializedGetters source, int ordinal, ColumnBuilder column) {
        ColumnType type = column.type();
        if (source.isNullAt(ordinal)) {
            column.addNull();
        } else if (type instanceof Primitive primitive) {
            addPrimitive(source, ordinal, primitive, column);
        } else if (type instanceof FixedPoint decimal) {
            addDecimal(source.getDecimal(ordinal, decimal.precision(), decimal.scale()), decimal, column);
        } else if (type instanceof StructOf struct) {
            InternalRow fields = source.getStruct(ordinal, struct.children().size());
            for (int field = 0; field < struct.children().size(); field++) {
                add(fields, field, column.child(field));
            }
            column.addStruct();
        } else if (((ListOf) type).isMap()) {
            MapData map = source.getMap(ordinal);
            ColumnBuilder entries = column.child(0);
            addAll(map.keyArray(), entries.child(0));
            addAll(map.valueArray(), entries.child(1));
            for (int entry = 0; entry < map.numElements(); entry++) {
                entries.addStruct();
            }
            column.addList();
        } else {
            addAll(source.getArray(ordinal), column.child(0));
            column.addList();
        }
    }

    public static void addAll(ArrayData values, ColumnBuilder column) {
        if (values instanceof UnsafeArrayData unsafe
                && column.type() instanceof Primitive type
                && type.bits() >= Byte.SIZE) {
            copyAll(unsafe, type.bits() / Byte.SIZE, column);
            return;
        }
        for (int index = 0; index < values.numElements(); index++) {
            add(values, index, column);
        }
    }

    private static void copyAll(UnsafeArrayData values, int width, ColumnBuilder column) {
        int count = values.numElements();
        int first = column.length();
        Object base = values.getBaseObject();
        long elements = values.getBaseOffset() + UnsafeArrayData.calculateHeaderPortionInBytes(count);
        Platform.copyMemory(base, elements, null, column.addValues(count), (long) count * width);
        // The header is the count, then a bit for each null.
        for (int start = 0; start < count; start += Long.SIZE) {
            long nulls = Platform.getLong(base, values.getBaseOffset() + Long.BYTES + start / Byte.SIZE);
            for (; nulls != 0; nulls &= nulls - 1) {
                column.setNull(first + start + Long.numberOfTrailingZeros(nulls));
            }
        }
    }

    private static void addPrimitive(SpecializedGetters source, int ordinal, Primitive type, ColumnBuilder column) {
        switch (type) {
            case BOOLEAN -> column.addBoolean(source.getBoolean(ordinal));
            case BYTE -> Platform.putByte(null, column.addValues(1), source.getByte(ordinal));
            case SHORT -> Platform.putShort(null, column.addValues(1), source.getShort(ordinal));
            case INT, DATE, MONTHS -> Platform.putInt(null, column.addValues(1), source.getInt(ordinal));
            case LONG, TIMESTAMP, TIMESTAMP_NTZ, MICROSECONDS ->
                Platform.putLong(null, column.addValues(1), source.getLong(ordinal));
            case FLOAT -> Platform.putFloat(null, column.addValues(1), source.getFloat(ordinal));
            case DOUBLE -> Platform.putDouble(null, column.addValues(1), source.getDouble(ordinal));
            case STRING -> addText(source.getUTF8String(ordinal), column);
            case BINARY -> addText(UTF8String.fromBytes(source.getBinary(ordinal)), column);
        }
    }

    static void addText(UTF8String text, ColumnBuilder column) {
        text.writeToMemory(null, column.addText(text.numBytes()));
    }

    private static void addDecimal(@Nullable Decimal value, FixedPoint type, ColumnBuilder column) {
        if (value == null) {
            column.addNull();
        } else if (type.register() == Register.LONG) {
            long unscaled = unscaledLong(value, type.scale());
            putDecimal(column.addValues(1), unscaled, unscaled >> (Long.SIZE - 1));
        } else {
            BigInteger unscaled = value.toJavaBigDecimal()
                    .setScale(type.scale(), RoundingMode.HALF_UP)
                    .unscaledValue();
            putDecimal(
                    column.addValues(1),
                    unscaled.longValue(),
                    unscaled.shiftRight(Long.SIZE).longValue());
        }
    }

    /** Rescales if necessary, because a source may return a decimal whose scale differs from its column's. */
    static long unscaledLong(Decimal value, int scale) {
        return value.scale() == scale
                ? value.toUnscaledLong()
                : value.toJavaBigDecimal()
                        .setScale(scale, RoundingMode.HALF_UP)
                        .unscaledValue()
                        .longValueExact();
    }

    private static void putDecimal(long address, long low, long high) {
        Platform.putLong(null, address, low);
        Platform.putLong(null, address + Long.BYTES, high);
    }
}
