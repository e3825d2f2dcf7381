package dev.sparkwebgpu.functions.tensor;

import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.bitset.BitSetMethods;

/** Elements in the memory of an {@link UnsafeArrayData}, moved as bits. */
final class PackedElements implements Elements {
    // Below this many elements, a loop is faster than a bulk copy.
    private static final int LEAST_IN_BULK = 16;

    private final PackedFormat format;
    private final UnsafeArrayData array;
    private final Object base;
    private final long nulls;
    private final long values;
    private boolean hasNulls;

    PackedElements(PackedFormat format, int count) {
        this(format, UnsafeArrayData.createFreshArray(count, format.bytes()));
    }

    PackedElements(PackedFormat format, UnsafeArrayData array) {
        this.format = format;
        this.array = array;
        base = array.getBaseObject();
        nulls = array.getBaseOffset() + Long.BYTES;
        values = array.getBaseOffset() + UnsafeArrayData.calculateHeaderPortionInBytes(array.numElements());
        hasNulls = BitSetMethods.anySet(base, nulls, (values - nulls) / Long.BYTES);
    }

    @Override
    public void copy(ArrayData source, int to) {
        int count = source.numElements();
        PackedFormat.Bulk bulk = format.bulk();
        if (source instanceof UnsafeArrayData packed) {
            gather(new PackedElements(format, packed), 0, 1, to, count);
        } else if (bulk != null && count >= LEAST_IN_BULK && !containsNull(source)) {
            long bytes = format.bytes();
            Platform.copyMemory(bulk.getter().apply(source), bulk.offset(), base, values + to * bytes, count * bytes);
        } else {
            for (int index = 0; index < count; index++) {
                if (source.isNullAt(index)) {
                    setNull(to + index);
                } else {
                    put(to + index, format.reader().read(source, index));
                }
            }
        }
    }

    /** Must be checked before a bulk copy, because the bulk getters of a columnar array can throw on a null. */
    private static boolean containsNull(ArrayData array) {
        int count = array.numElements();
        for (int index = 0; index < count; index++) {
            if (array.isNullAt(index)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void gather(Elements source, int from, int stride, int to, int count) {
        PackedElements packed = (PackedElements) source;
        long bytes = format.bytes();
        if (stride == 1 && count >= LEAST_IN_BULK) {
            Platform.copyMemory(packed.base, packed.values + from * bytes, base, values + to * bytes, count * bytes);
        } else {
            move(packed.base, packed.values + from * bytes, stride * bytes, base, values + to * bytes, count);
        }
        for (int index = 0; packed.hasNulls && index < count; index++) {
            if (packed.array.isNullAt(from + index * stride)) {
                setNull(to + index);
            }
        }
    }

    /** Also zeroes the value, because Spark compares packed arrays by their bytes. */
    private void setNull(int index) {
        BitSetMethods.set(base, nulls, index);
        put(index, 0);
        hasNulls = true;
    }

    /**
     * Each width has its own loop, which uses only local variables, because the JVM reloads fields after each unsafe
     * write.
     */
    private void move(Object source, long from, long step, Object target, long to, int count) {
        switch (format.bytes()) {
            case Byte.BYTES -> {
                for (int index = 0; index < count; index++) {
                    Platform.putByte(target, to + index, Platform.getByte(source, from + index * step));
                }
            }
            case Short.BYTES -> {
                for (int index = 0; index < count; index++) {
                    Platform.putShort(target, to + 2L * index, Platform.getShort(source, from + index * step));
                }
            }
            case Integer.BYTES -> {
                for (int index = 0; index < count; index++) {
                    Platform.putInt(target, to + 4L * index, Platform.getInt(source, from + index * step));
                }
            }
            default -> {
                for (int index = 0; index < count; index++) {
                    Platform.putLong(target, to + 8L * index, Platform.getLong(source, from + index * step));
                }
            }
        }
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
