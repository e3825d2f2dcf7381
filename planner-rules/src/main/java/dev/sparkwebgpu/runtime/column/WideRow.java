package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.RowWidths;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.runtime.env.HostMemory;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * A row so wide that it stays one of Spark's rows through stages and shuffles. The way to the device and back takes
 * several copies of a row, for which a heap that suffices for Spark may have no room. Where a plan expects batches, it
 * travels as this view, which is valid for as long as the row.
 */
public final class WideRow extends ColumnarBatch {
    private final UnsafeRow unsafe;

    /** The types must be scalars. */
    public WideRow(UnsafeRow unsafe, List<DataType> types) {
        super(
                IntStream.range(0, types.size())
                        .mapToObj(ordinal -> viewOf(unsafe, ordinal, types.get(ordinal)))
                        .toArray(ColumnVector[]::new),
                1);
        this.unsafe = unsafe;
    }

    private static ColumnVector viewOf(UnsafeRow row, int ordinal, DataType type) {
        ConstantColumnVector vector = new ConstantColumnVector(1, type);
        if (type instanceof BinaryType && !row.isNullAt(ordinal)) {
            vector.setBinary(row.getBinary(ordinal));
        } else {
            ColumnVectorUtils.populate(vector, row, ordinal);
        }
        return vector;
    }

    static boolean isWide(InternalRow row) {
        return row instanceof UnsafeRow unsafe && unsafe.getSizeInBytes() > HostMemory.widestRowBytes();
    }

    public static boolean isIn(HostBatch batch) {
        return RowWidths.anyExceeds(batch, HostMemory.widestRowBytes());
    }

    /** What an input throws when it is asked for a batch and its next row is wide. The row is not taken. */
    static DeviceFailure refusal() {
        return new DeviceFailure(new FlaggedException(Flag.TOO_LONG.bit()));
    }

    @Override
    public UnsafeRow getRow(int row) {
        return unsafe;
    }

    @Override
    public Iterator<InternalRow> rowIterator() {
        return List.<InternalRow>of(unsafe).iterator();
    }
}
