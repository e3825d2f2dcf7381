package dev.sparkwebgpu.runtime.column;

import static dev.sparkwebgpu.kernels.expr.function.UnsafeRowDecoding.slotBytes;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeArrayWriter;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeWriter;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Writes the values of one Arrow vector into an {@code UnsafeRow}, or into an array or struct within one. */
final class ValueWriter {
    private interface NonNullWriter {
        void write(int ordinal, int index);
    }

    private final FieldVector vector;
    private final ColumnType type;
    private final UnsafeWriter target;
    private final boolean hasNulls;
    // Memory is read by address, because Arrow's getters check bounds and ownership on every call.
    private final long validity;
    private final long offsets;
    private final NonNullWriter nonNull;

    private ValueWriter(DataType sparkType, FieldVector vector, UnsafeWriter target) {
        this.vector = vector;
        this.target = target;
        // A short decimal that arrives as a long is written as a long, which is also how a row stores it.
        type = vector instanceof BigIntVector ? Primitive.LONG : SparkTypes.carrier(sparkType);
        hasNulls = vector.getNullCount() > 0;
        validity = hasNulls ? vector.getValidityBufferAddress() : 0;
        offsets = vector instanceof BaseVariableWidthVector || vector instanceof ListVector
                ? vector.getOffsetBufferAddress()
                : 0;
        if (SparkTypes.isOpaque(sparkType)) {
            nonNull = opaque(sparkType);
        } else if (sparkType instanceof ArrayType array) {
            nonNull = list(array.elementType());
        } else if (sparkType instanceof MapType map) {
            nonNull = map(map);
        } else if (sparkType instanceof StructType struct) {
            nonNull = struct(struct);
        } else {
            nonNull = scalar();
        }
    }

    static ValueWriter of(DataType type, FieldVector vector, UnsafeWriter target) {
        return new ValueWriter(type, vector, target);
    }

    void write(int ordinal, int index) {
        if (hasNulls && !ResultVector.bitAt(validity, index)) {
            writeNull(ordinal);
        } else {
            nonNull.write(ordinal, index);
        }
    }

    private void writeNull(int ordinal) {
        if (type instanceof FixedPoint decimal
                && decimal.register() == Register.BIG
                && target instanceof UnsafeRowWriter) {
            // A row keeps room for a long decimal even when it is null.
            target.write(ordinal, (Decimal) null, decimal.precision(), decimal.scale());
            return;
        }
        switch (slotBytes(type)) {
            case 1 -> target.setNull1Bytes(ordinal);
            case 2 -> target.setNull2Bytes(ordinal);
            case 4 -> target.setNull4Bytes(ordinal);
            default -> target.setNull8Bytes(ordinal);
        }
    }

    private NonNullWriter scalar() {
        long values = vector.getDataBuffer().memoryAddress();
        if (type instanceof FixedPoint decimal) {
            return (ordinal, index) -> target.write(
                    ordinal,
                    ResultVector.decimalAt(values + 16L * index, decimal.precision(), decimal.scale()),
                    decimal.precision(),
                    decimal.scale());
        }
        return switch (((Primitive) type).bits()) {
            case 0 ->
                (ordinal, index) ->
                        target.write(ordinal, UTF8String.fromAddress(null, values + offset(index), size(index)));
            case 1 -> (ordinal, index) -> target.write(ordinal, ResultVector.bitAt(values, index));
            case Byte.SIZE -> (ordinal, index) -> target.write(ordinal, Platform.getByte(null, values + index));
            case Short.SIZE -> (ordinal, index) -> target.write(ordinal, Platform.getShort(null, values + 2L * index));
            case Integer.SIZE -> (ordinal, index) -> target.write(ordinal, Platform.getInt(null, values + 4L * index));
            default -> (ordinal, index) -> target.write(ordinal, Platform.getLong(null, values + 8L * index));
        };
    }

    /** Unpacks a row of one field: a word of null bits, the field's own word, then whatever that points to. */
    private NonNullWriter opaque(DataType sparkType) {
        long values = vector.getDataBuffer().memoryAddress();
        boolean isFixed = UnsafeRow.isFixedLength(sparkType);
        return (ordinal, index) -> {
            long row = values + offset(index);
            long word = Platform.getLong(null, row + Long.BYTES);
            if (isFixed) {
                target.write(ordinal, word);
            } else {
                target.write(ordinal, UTF8String.fromAddress(null, row + (word >>> Integer.SIZE), (int) word));
            }
        };
    }

    private NonNullWriter struct(StructType struct) {
        UnsafeRowWriter row = new UnsafeRowWriter(target, struct.size());
        ValueWriter[] fields = IntStream.range(0, struct.size())
                .mapToObj(field -> of(
                        struct.apply(field).dataType(),
                        vector.getChildrenFromFields().get(field),
                        row))
                .toArray(ValueWriter[]::new);
        return (ordinal, index) -> {
            int start = target.cursor();
            row.resetRowWriter();
            for (int field = 0; field < fields.length; field++) {
                fields[field].write(field, index);
            }
            target.setOffsetAndSizeFromPreviousCursor(ordinal, start);
        };
    }

    private NonNullWriter list(DataType elementType) {
        IntConsumer array = array(elementType, vector.getChildrenFromFields().get(0));
        return (ordinal, index) -> {
            int start = target.cursor();
            array.accept(index);
            target.setOffsetAndSizeFromPreviousCursor(ordinal, start);
        };
    }

    /** A map is the size of its array of keys, that array, and the array of values. */
    private NonNullWriter map(MapType map) {
        List<FieldVector> parts = vector.getChildrenFromFields().get(0).getChildrenFromFields();
        IntConsumer keys = array(map.keyType(), parts.get(0));
        IntConsumer values = array(map.valueType(), parts.get(1));
        return (ordinal, index) -> {
            int start = target.cursor();
            target.grow(Long.BYTES);
            target.increaseCursor(Long.BYTES);
            keys.accept(index);
            Platform.putLong(target.getBuffer(), start, (long) target.cursor() - start - Long.BYTES);
            values.accept(index);
            target.setOffsetAndSizeFromPreviousCursor(ordinal, start);
        };
    }

    /** Appends an array of the values that belong to the list at an index. */
    private IntConsumer array(DataType elementType, FieldVector values) {
        UnsafeArrayWriter array = new UnsafeArrayWriter(target, slotBytes(SparkTypes.carrier(elementType)));
        ValueWriter elements = of(elementType, values, array);
        return index -> {
            int start = target.cursor();
            array.initialize(size(index));
            elements.writeAll(start, offset(index), size(index));
        };
    }

    /** Copies elements into the array that starts at {@code arrayStart} in the row's buffer. */
    private void writeAll(int arrayStart, int first, int count) {
        if (!hasNulls && type instanceof Primitive primitive && primitive.bits() >= Byte.SIZE) {
            long width = slotBytes(type);
            Platform.copyMemory(
                    null,
                    vector.getDataBuffer().memoryAddress() + first * width,
                    target.getBuffer(),
                    (long) arrayStart + UnsafeArrayData.calculateHeaderPortionInBytes(count),
                    count * width);
            return;
        }
        for (int element = 0; element < count; element++) {
            write(element, first + element);
        }
    }

    private int offset(int index) {
        return Platform.getInt(null, offsets + 4L * index);
    }

    private int size(int index) {
        return offset(index + 1) - offset(index);
    }
}
