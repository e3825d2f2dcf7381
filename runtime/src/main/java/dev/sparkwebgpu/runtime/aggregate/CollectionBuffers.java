package dev.sparkwebgpu.runtime.aggregate;

import dev.sparkwebgpu.bridge.ColumnBuilder;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.function.UnsafeRowDecoding;
import java.util.Optional;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.unsafe.Platform;

/**
 * Writes Spark's buffers for collections of flat values straight from a vector of lists. A buffer is a row whose only field is
 * the array: a word of null bits, the field's offset and size, then the array's size, its null bits, its slots and any texts.
 */
final class CollectionBuffers {
    private static final int ROW_BYTES = 2 * Long.BYTES;

    private final long lists;
    private final long values;
    private final long textOffsets;
    private final int slotBytes;
    private final int valueBytes;

    private CollectionBuffers(FieldVector vector, FieldVector elements, ScalarType type) {
        lists = vector.getOffsetBufferAddress();
        values = elements.getDataBuffer().memoryAddress();
        textOffsets =
                type.register() == Register.TEXT ? elements.getOffsetBuffer().memoryAddress() : 0;
        slotBytes = UnsafeRowDecoding.slotBytes(type);
        valueBytes = type.bits() / Byte.SIZE;
    }

    /** Is empty for lists that need Spark's own writers of rows. */
    static Optional<CollectionBuffers> of(ColumnType list, FieldVector vector) {
        FieldVector elements = vector.getChildrenFromFields().get(0);
        return list.children().get(0) instanceof ScalarType type
                        && type != Primitive.BOOLEAN
                        && type.register() != Register.BIG
                        && vector.getNullCount() == 0
                        && elements.getNullCount() == 0
                        && elements.getValueCount() > 0
                ? Optional.of(new CollectionBuffers(vector, elements, type))
                : Optional.empty();
    }

    private static int intAt(long address, int index) {
        return Platform.getInt(null, address + (long) index * Integer.BYTES);
    }

    private static int inWords(int bytes) {
        return (bytes + Long.BYTES - 1) & -Long.BYTES;
    }

    void add(int list, ColumnBuilder target) {
        int first = intAt(lists, list);
        int count = intAt(lists, list + 1) - first;
        int header = UnsafeArrayData.calculateHeaderPortionInBytes(count);
        int fixed = Math.addExact(header, inWords(Math.multiplyExact(count, slotBytes)));
        int size = fixed;
        for (int index = first; textOffsets != 0 && index < first + count; index++) {
            size = Math.addExact(size, inWords(intAt(textOffsets, index + 1) - intAt(textOffsets, index)));
        }
        long row = target.addText(Math.addExact(ROW_BYTES, size));
        long array = row + ROW_BYTES;
        Platform.putLong(null, row, 0);
        Platform.putLong(null, row + Long.BYTES, (long) ROW_BYTES << Integer.SIZE | size);
        Platform.putLong(null, array, count);
        for (int at = Long.BYTES; at < size; at += Long.BYTES) {
            Platform.putLong(null, array + at, 0);
        }
        if (textOffsets != 0) {
            addTexts(first, count, array, array + header, fixed);
        } else if (slotBytes == Long.BYTES) {
            // A short decimal is the lower half of its value.
            for (int index = 0; index < count; index++) {
                Platform.putLong(
                        null,
                        array + header + (long) index * Long.BYTES,
                        Platform.getLong(null, values + (long) (first + index) * valueBytes));
            }
        } else {
            Platform.copyMemory(
                    null, values + (long) first * valueBytes, null, array + header, (long) count * valueBytes);
        }
    }

    private void addTexts(int first, int count, long array, long slots, int textsStart) {
        for (int index = 0, at = textsStart; index < count; index++) {
            int start = intAt(textOffsets, first + index);
            int size = intAt(textOffsets, first + index + 1) - start;
            Platform.putLong(null, slots + (long) index * Long.BYTES, (long) at << Integer.SIZE | size);
            Platform.copyMemory(null, values + start, null, array + at, size);
            at += inWords(size);
        }
    }
}
