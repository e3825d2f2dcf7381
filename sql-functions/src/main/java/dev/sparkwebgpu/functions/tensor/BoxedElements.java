package dev.sparkwebgpu.functions.tensor;

import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Elements as Java objects, for the types that {@link PackedElements} cannot hold: decimals of more than 18 digits, and
 * untyped nulls.
 */
final class BoxedElements implements Elements {
    private final DataType type;
    private final @Nullable Object[] values;

    BoxedElements(DataType type, @Nullable Object[] values) {
        this.type = type;
        this.values = values;
    }

    @Override
    public void copy(ArrayData source, int to) {
        for (int index = 0; index < source.numElements(); index++) {
            values[to + index] = source.isNullAt(index) ? null : source.get(index, type);
        }
    }

    @Override
    public void gather(Elements source, int from, int stride, int to, int count) {
        for (int index = 0; index < count; index++) {
            values[to + index] = ((BoxedElements) source).values[from + index * stride];
        }
    }

    @Override
    public ArrayData array() {
        return new GenericArrayData(values);
    }
}
