package dev.sparkwebgpu.runtime.aggregate;

import dev.sparkwebgpu.runtime.spark.JavaExpression;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Spark's buffer for a percentile or a mode, from an array of distinct values with running totals. For each value the buffer
 * has a size, and a row of that size with the value and its count. A size of -1 ends it.
 */
public final class ValueCounts extends JavaExpression {
    private static final long serialVersionUID = 1L;

    private final Expression totals;
    private transient @Nullable UnsafeProjection projection;

    public ValueCounts(Expression totals) {
        this.totals = totals;
    }

    /** The bytes for one value, with those of its size. The type must be a number or a time. */
    public static int entryBytes(DataType type) {
        return Integer.BYTES + (UnsafeRow.isFixedLength(type) ? 3 : 5) * Long.BYTES;
    }

    @Override
    public Object eval(InternalRow input) {
        DataType type = ((StructType) ((ArrayType) totals.dataType()).elementType())
                .apply(0)
                .dataType();
        projection =
                projection == null ? UnsafeProjection.create(new DataType[] {type, DataTypes.LongType}) : projection;
        ArrayData entries = (ArrayData) totals.eval(input);
        ByteBuffer bytes =
                ByteBuffer.allocate(Math.multiplyExact(entries.numElements(), entryBytes(type)) + Integer.BYTES);
        InternalRow counted = new GenericInternalRow(2);
        long before = 0;
        for (int index = 0; index < entries.numElements(); index++) {
            InternalRow entry = entries.getStruct(index, 2);
            long total = entry.getInt(1);
            counted.update(0, entry.get(0, type));
            counted.setLong(1, total - before);
            before = total;
            UnsafeRow row = projection.apply(counted);
            row.writeTo(bytes.putInt(row.getSizeInBytes()));
        }
        return bytes.putInt(-1).array();
    }

    /** The projection reuses its row, so each task needs a copy of this expression. */
    @Override
    public boolean stateful() {
        return true;
    }

    @Override
    public DataType dataType() {
        return DataTypes.BinaryType;
    }

    @Override
    public boolean nullable() {
        return false;
    }

    @Override
    public Seq<Expression> children() {
        return Scala.seq(List.of(totals));
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new ValueCounts(children.head());
    }

    @Override
    protected List<Object> arguments() {
        return List.of(totals);
    }
}
