package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.JavaExpression;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The bytes of the {@code UnsafeRow} that has some values as its fields. Spark's round robin orders rows by them. */
public final class UnsafeRowBytes extends JavaExpression {
    private static final long serialVersionUID = 1L;

    private final Seq<Expression> fields;
    private transient @Nullable UnsafeProjection projection;

    public UnsafeRowBytes(Seq<Expression> fields) {
        this.fields = fields;
    }

    @Override
    public Object eval(InternalRow row) {
        if (row instanceof UnsafeRow unsafe
                && unsafe.getSizeInBytes() > HostMemory.widestRowBytes()
                && isWholeOf(row)) {
            // A projection would keep a buffer of twice the row's size, which Spark's round robin does not need.
            return unsafe.getBytes();
        }
        projection = projection == null ? UnsafeProjection.create(fields) : projection;
        return projection.apply(row).copy().getBytes();
    }

    private boolean isWholeOf(InternalRow row) {
        return fields.size() == row.numFields()
                && IntStream.range(0, fields.size())
                        .allMatch(index ->
                                fields.apply(index) instanceof BoundReference field && field.ordinal() == index);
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
    public String prettyName() {
        return "unsafe_row";
    }

    @Override
    public Seq<Expression> children() {
        return fields;
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new UnsafeRowBytes(children.toList());
    }

    @Override
    protected List<Object> arguments() {
        return List.of(fields);
    }
}
