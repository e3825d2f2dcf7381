package dev.sparkwebgpu.planner.tensor;

import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.unsafe.bitset.BitSetMethods;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NullType;
import org.jspecify.annotations.Nullable;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Elements in the memory of an {@link UnsafeArrayData}, moved as bits. */
final class PackedElements implements Elements {
    /** Gives the bits of an element of any kind of array. */
    interface Reader {
        long read(ArrayData array, int index);
    }

    record Format(int bytes, Reader reader) {
        /** Null for a type that is not held in place. */
        static @Nullable Format of(DataType type) {
            if (type instanceof NullType || !UnsafeRow.isFixedLength(type)) {
                return null;
            }
            if (type instanceof DecimalType decimal) {
                return new Format(Long.BYTES, (array, index) -> array.getDecimal(index, decimal.precision(), decimal.scale()).toUnscaledLong());
            }
            if (type instanceof BooleanType) {
                return new Format(Byte.BYTES, (array, index) -> array.getBoolean(index) ? 1 : 0);
            }
            if (type instanceof FloatType) {
                return new Format(Float.BYTES, (array, index) -> Float.floatToRawIntBits(array.getFloat(index)));
            }
            if (type instanceof DoubleType) {
                return new Format(Double.BYTES, (array, index) -> Double.doubleToRawLongBits(array.getDouble(index)));
            }
            return switch (type.defaultSize()) {
                case Byte.BYTES -> new Format(Byte.BYTES, ArrayData::getByte);
                case Short.BYTES -> new Format(Short.BYTES, ArrayData::getShort);
                case Integer.BYTES -> new Format(Integer.BYTES, ArrayData::getInt);
                default -> new Format(Long.BYTES, ArrayData::getLong);
            };
        }
    }

    private final Format format;
    private final UnsafeArrayData array;
    private final Object base;
    private final long nulls;
    private final long values;
    private boolean hasNulls;

    PackedElements(Format format, int count) {
        this(format, UnsafeArrayData.createFreshArray(count, format.bytes()));
    }

    PackedElements(Format format, UnsafeArrayData array) {
        this.format = format;
        this.array = array;
        base = array.getBaseObject();
        nulls = array.getBaseOffset() + Long.BYTES;
        values = array.getBaseOffset() + UnsafeArrayData.calculateHeaderPortionInBytes(array.numElements());
        hasNulls = BitSetMethods.anySet(base, nulls, (values - nulls) / Long.BYTES);
    }

    @Override
    public void copy(ArrayData source, int from, int to, int count) {
        if (source instanceof UnsafeArrayData packed) {
            gather(new PackedElements(format, packed), from, 1, to, count);
            return;
        }
        // The bulk getters of a columnar array can throw on a null.
        for (int index = 0; index < count; index++) {
            if (source.isNullAt(from + index)) {
                setNull(to + index);
            } else {
                put(to + index, format.reader().read(source, from + index));
            }
        }
    }

    @Override
    public void gather(Elements source, int from, int stride, int to, int count) {
        PackedElements packed = (PackedElements) source;
        long bytes = format.bytes();
        if (stride == 1 && count > 16) {
            Platform.copyMemory(packed.base, packed.values + from * bytes, base, values + to * bytes, count * bytes);
        } else {
            for (int index = 0; index < count; index++) {
                put(to + index, packed.get(from + index * stride));
            }
        }
        for (int index = 0; packed.hasNulls && index < count; index++) {
            if (packed.array.isNullAt(from + index * stride)) {
                setNull(to + index);
            }
        }
    }

    /** Spark compares packed arrays by their bytes, so a null's value is zero. */
    private void setNull(int index) {
        BitSetMethods.set(base, nulls, index);
        put(index, 0);
        hasNulls = true;
    }

    private long get(long index) {
        return switch (format.bytes()) {
            case Byte.BYTES -> Platform.getByte(base, values + index);
            case Short.BYTES -> Platform.getShort(base, values + index * Short.BYTES);
            case Integer.BYTES -> Platform.getInt(base, values + index * Integer.BYTES);
            default -> Platform.getLong(base, values + index * Long.BYTES);
        };
    }

    private void put(long index, long bits) {
        switch (format.bytes()) {
            case Byte.BYTES -> Platform.putByte(base, values + index, (byte) bits);
            case Short.BYTES -> Platform.putShort(base, values + index * Short.BYTES, (short) bits);
            case Integer.BYTES -> Platform.putInt(base, values + index * Integer.BYTES, (int) bits);
            default -> Platform.putLong(base, values + index * Long.BYTES, bits);
        }
    }

    @Override
    public ArrayData array() {
        return array;
    }
}
