package dev.sparkwebgpu.functions.tensor;

import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataType;

/** A flat array that is filled in runs. Each element is written once, from a source of the same element type. */
sealed interface Elements permits PackedElements, BoxedElements {
    static Elements allocate(DataType type, int count) {
        PackedFormat format = PackedFormat.of(type);
        return format == null ? new BoxedElements(type, new Object[count]) : new PackedElements(format, count);
    }

    /** Returns the elements of an array, for reading only. The array is copied unless it is already packed. */
    static Elements of(DataType type, ArrayData array) {
        PackedFormat format = PackedFormat.of(type);
        if (format != null && array instanceof UnsafeArrayData packed) {
            return new PackedElements(format, packed);
        }
        Elements elements = allocate(type, array.numElements());
        elements.copy(array, 0);
        return elements;
    }

    /** Copies all elements of {@code source} into this array, starting at {@code to}. */
    void copy(ArrayData source, int to);

    /**
     * Copies {@code count} elements into this array, starting at {@code to}. The source is read from {@code from} in
     * steps of {@code stride}.
     */
    void gather(Elements source, int from, int stride, int to, int count);

    ArrayData array();
}
