package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * An Arrow vector as one of Spark's column vectors. The per-value getters read memory directly, because Arrow's getters
 * check bounds several times and create two big numbers for each decimal.
 *
 * <p>This must not be an {@link ArrowColumnVector}. From 4.2, Spark's Python UDFs keep those while they read further
 * batches, and by then the memory has been reused.
 */
public final class ResultVector extends ColumnVector {
    private final FieldVector vector;
    private final ArrowColumnVector general;
    private final long validity;
    private final long values;

    private final long offsets;
    private final long decimalBytes;

    ResultVector(FieldVector vector, DataType sparkType) {
        // Keep Spark's type, because a short decimal can arrive in a vector of longs.
        super(sparkType);
        this.vector = vector;
        general = new ArrowColumnVector(vector);
        decimalBytes = vector instanceof BigIntVector ? Long.BYTES : 2 * Long.BYTES;
        validity = vector.getValidityBuffer().memoryAddress();
        values = vector.getChildrenFromFields().isEmpty()
                ? vector.getDataBuffer().memoryAddress()
                : 0;
        offsets = vector instanceof BaseVariableWidthVector ? vector.getOffsetBufferAddress() : 0;
    }

    boolean canBeCopiedAs(ColumnType carrier) {
        return !(carrier instanceof FixedPoint && decimalBytes == Long.BYTES);
    }

    FieldVector vector() {
        return vector;
    }

    /** Returns a view of a batch whose types are all {@linkplain SparkTypes#isArrow Arrow's}. The view is valid while the batch is open. */
    public static ColumnarBatch view(HostBatch batch, List<DataType> types) {
        ColumnVector[] columns = new ColumnVector[types.size()];
        Arrays.setAll(columns, column -> new ResultVector(batch.vectors().get(column), types.get(column)));
        return new ColumnarBatch(columns, batch.rows());
    }

    @Override
    public boolean isNullAt(int row) {
        return !bitAt(validity, row);
    }

    static boolean bitAt(long address, int index) {
        return (Platform.getByte(null, address + (index >> 3)) & (1 << (index & 7))) != 0;
    }

    @Override
    public int getInt(int row) {
        return Platform.getInt(null, values + 4L * row);
    }

    @Override
    public long getLong(int row) {
        return Platform.getLong(null, values + 8L * row);
    }

    @Override
    public double getDouble(int row) {
        return Platform.getDouble(null, values + 8L * row);
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
        return isNullAt(row) ? null : UTF8String.fromAddress(null, textAddress(row), textSize(row));
    }

    long textAddress(int row) {
        return values + Platform.getInt(null, offsets + 4L * row);
    }

    int textSize(int row) {
        return (int) (textAddress(row + 1) - textAddress(row));
    }

    /** Reads a value of this many bits, extended with zeros. For a decimal, reads the low 64 bits. */
    long wordAt(int row, int bits) {
        return switch (bits) {
            case 1 -> bitAt(values, row) ? 1 : 0;
            case Byte.SIZE -> Byte.toUnsignedLong(Platform.getByte(null, values + row));
            case Short.SIZE -> Short.toUnsignedLong(Platform.getShort(null, values + 2L * row));
            case Integer.SIZE -> Integer.toUnsignedLong(getInt(row));
            case Long.SIZE -> getLong(row);
            default -> Platform.getLong(null, values + decimalBytes * row);
        };
    }

    long highWordAt(int row) {
        return Platform.getLong(null, values + decimalBytes * row + Long.BYTES);
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
        return isNullAt(row) ? null : decimalAt(values + decimalBytes * row, precision, scale);
    }

    static Decimal decimalAt(long address, int precision, int scale) {
        long low = Platform.getLong(null, address);
        if (precision <= FixedPoint.LONG_DIGITS) {
            return Decimal.createUnsafe(low, precision, scale);
        }
        long high = Platform.getLong(null, address + Long.BYTES);
        BigDecimal value = high == low >> (Long.SIZE - 1)
                ? BigDecimal.valueOf(low, scale)
                : new BigDecimal(
                        new BigInteger(ByteBuffer.allocate(2 * Long.BYTES)
                                .putLong(high)
                                .putLong(low)
                                .array()),
                        scale);
        return Decimal.apply(value, precision, scale);
    }

    @Override
    public boolean hasNull() {
        return general.hasNull();
    }

    @Override
    public int numNulls() {
        return general.numNulls();
    }

    @Override
    public boolean getBoolean(int row) {
        return general.getBoolean(row);
    }

    @Override
    public byte getByte(int row) {
        return general.getByte(row);
    }

    @Override
    public short getShort(int row) {
        return general.getShort(row);
    }

    @Override
    public float getFloat(int row) {
        return general.getFloat(row);
    }

    @Override
    public byte[] getBinary(int row) {
        return general.getBinary(row);
    }

    @Override
    public ColumnarArray getArray(int row) {
        return general.getArray(row);
    }

    @Override
    public ColumnarMap getMap(int row) {
        return general.getMap(row);
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        return general.getChild(ordinal);
    }

    /** Does nothing. The stage owns the memory, and frees it when the next batch is requested. */
    @Override
    public void close() {}
}
