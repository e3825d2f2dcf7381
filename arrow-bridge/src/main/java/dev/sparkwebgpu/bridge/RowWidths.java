package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.ColumnType;
import java.util.List;
import org.apache.arrow.vector.FieldVector;

/** Measures the rows of a batch without looking at each one. */
public final class RowWidths {
    private RowWidths() {}

    /** Whether the text and the list elements of any one row take more than {@code mostBytes}. */
    public static boolean anyExceeds(HostBatch batch, long mostBytes) {
        return anyExceeds(batch, 0, batch.rows(), mostBytes);
    }

    /** A number of rows from {@code first} that take no more than these bytes in any Arrow vectors, or else 1. */
    public static int rowsWithin(List<FieldVector> vectors, int first, int mostRows, long mostBytes) {
        int rows = mostRows;
        while (rows > 1 && bytesOfFirst(vectors, first + rows) - bytesOfFirst(vectors, first) > mostBytes) {
            rows /= 2;
        }
        return rows;
    }

    private static long bytesOfFirst(List<FieldVector> vectors, int rows) {
        return vectors.stream()
                .mapToLong(vector -> vector.getBufferSizeFor(rows))
                .sum();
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
