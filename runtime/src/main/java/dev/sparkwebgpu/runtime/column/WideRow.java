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
 * A row that is too wide for a batch, and so stays an {@code UnsafeRow} through stages and shuffles. A trip to the
 * device and back makes several copies of a row, which may not fit in a heap that is large enough for Spark.
 *
 * <p>Where a plan expects batches, the row travels as this one-row view, which is valid for as long as the row is.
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

    public static boolean isIn(HostBatch batch) {
        return RowWidths.anyExceeds(batch, HostMemory.widestRowBytes());
    }

    /**
     * The failure that an input throws when a batch is requested and the next row is wide. The row stays in the input.
     */
    public static DeviceFailure refusal() {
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
