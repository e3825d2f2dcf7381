package dev.sparkwebgpu.functions.kernel;

import dev.sparkwebgpu.kernels.op.user.CompiledUserKernel;
import dev.sparkwebgpu.kernels.op.user.UserKernel;
import dev.sparkwebgpu.kernels.op.user.ValueShape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/** One batch of a column that a user's kernel reads. */
final class BoundVector {
    private final UserKernel.Bound column;
    private final FieldVector vector;
    private final FieldVector elements;
    private final boolean hasNulls;

    BoundVector(UserKernel.Bound column, FieldVector vector) {
        this.column = column;
        this.vector = vector;
        elements = vector instanceof ListVector list ? list.getDataVector() : vector;
        hasNulls = vector.getNullCount() > 0 || elements.getNullCount() > 0;
    }

    /** Whether the row's value is not null and contains no null element. */
    boolean isWhole(int row) {
        return !hasNulls
                || (!vector.isNull(row)
                        && IntStream.range(start(row), start(row + 1)).noneMatch(elements::isNull));
    }

    int length(int row) {
        return start(row + 1) - start(row);
    }

    /** Copies the values of the given rows into one buffer, with no gaps between them. */
    CompiledUserKernel.Input pack(int[] rows) {
        ValueShape shape = column.shape();
        ByteBuffer offsets = ByteBuffer.allocate(shape.varies() ? (rows.length + 1) * Integer.BYTES : 0)
                .order(ByteOrder.LITTLE_ENDIAN);
        int total = 0;
        for (int at = 0; at < rows.length; at++) {
            int length = length(rows[at]);
            total += length;
            if (shape.varies()) {
                offsets.putInt((at + 1) * Integer.BYTES, total);
            } else if (length != shape.length()) {
                throw KernelTableFunction.SOURCE.invalid(
                        "line %d: '%s' is declared with %d elements in each row, but a row has %d"
                                .formatted(column.line(), column.name(), shape.length(), length));
            }
        }
        ByteBuffer packed = ByteBuffer.allocate(Math.multiplyExact(total, shape.elementBytes()));
        for (int at = 0, runStart = 0; at < rows.length; at++) {
            if (at + 1 == rows.length || rows[at + 1] != rows[at] + 1) {
                int first = start(rows[runStart]);
                int count = start(rows[at] + 1) - first;
                packed.put(elements.getDataBuffer()
                        .nioBuffer((long) first * shape.elementBytes(), count * shape.elementBytes()));
                runStart = at + 1;
            }
        }
        return new CompiledUserKernel.Input(packed.flip(), shape.varies() ? offsets : null);
    }

    private int start(int row) {
        return vector instanceof ListVector list ? list.getElementStartIndex(row) : row;
    }
}
