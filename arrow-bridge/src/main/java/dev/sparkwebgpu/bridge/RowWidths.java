package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.ColumnType;
import java.util.List;
import org.apache.arrow.vector.FieldVector;

/** Finds wide rows in a batch without looking at each row. */
public final class RowWidths {
    private RowWidths() {}

    /** Whether the text and the list elements of any one row take more than {@code mostBytes}. */
    public static boolean anyExceeds(HostBatch batch, long mostBytes) {
        return anyExceeds(batch, 0, batch.rows(), mostBytes);
    }

    private static boolean anyExceeds(HostBatch batch, int first, int end, long mostBytes) {
        if (first == end || varyingBytes(batch.types(), batch.vectors(), first, end) <= mostBytes) {
            return false;
        }
        int middle = (first + end) >>> 1;
        return end - first == 1
                || anyExceeds(batch, first, middle, mostBytes)
                || anyExceeds(batch, middle, end, mostBytes);
    }

    private static long varyingBytes(List<ColumnType> types, List<FieldVector> vectors, int first, int end) {
        long bytes = 0;
        for (int column = 0; column < types.size() && first < end; column++) {
            ColumnType type = types.get(column);
            FieldVector vector = vectors.get(column);
            if (ArrowFields.hasOffsets(type)) {
                int from = first == 0 ? 0 : vector.getOffsetBuffer().getInt((long) first * Integer.BYTES);
                int to = vector.getOffsetBuffer().getInt((long) end * Integer.BYTES);
                bytes += ArrowFields.isText(type)
                        ? to - from
                        : ArrowFields.valueBytes(type.children().get(0), to - from)
                                + varyingBytes(type.children(), vector.getChildrenFromFields(), from, to);
            } else {
                bytes += varyingBytes(type.children(), vector.getChildrenFromFields(), first, end);
            }
        }
        return bytes;
    }
}
