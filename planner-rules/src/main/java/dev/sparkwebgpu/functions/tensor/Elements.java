package dev.sparkwebgpu.functions.tensor;

import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataType;

/** A flat array that is filled in runs, each element once. The source of a run has the same element type. */
sealed interface Elements permits PackedElements, BoxedElements {
    static Elements allocate(DataType type, int count) {
        PackedFormat format = PackedFormat.of(type);
        return format == null ? new BoxedElements(type, new Object[count]) : new PackedElements(format, count);
    }

    /** The elements of an array, to be read. They are copied unless they are packed already. */
    static Elements of(DataType type, ArrayData array) {
        PackedFormat format = PackedFormat.of(type);
        if (format != null && array instanceof UnsafeArrayData packed) {
            return new PackedElements(format, packed);
        }
        Elements elements = allocate(type, array.numElements());
        elements.copy(array, 0);
        return elements;
    }

    /** Fills the elements from {@code to} on with all those of an array. */
    void copy(ArrayData source, int to);

    /** Fills {@code count} elements from {@code to} on with every {@code stride}th of the source from {@code from} on. */
    void gather(Elements source, int from, int stride, int to, int count);

    ArrayData array();
}
