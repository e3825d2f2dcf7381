package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;

/** Brings rows into the format that Spark's operators expect of their input. */
public final class UnsafeRows {
    private UnsafeRows() {}

    /** A row that has the format already is not copied. */
    public static Iterator<InternalRow> of(Iterator<InternalRow> rows, List<DataType> types) {
        UnsafeProjection projection = UnsafeProjection.create(types.toArray(DataType[]::new));
        return Scala.mapped(rows, row -> row instanceof UnsafeRow ? row : projection.apply(row));
    }
}
