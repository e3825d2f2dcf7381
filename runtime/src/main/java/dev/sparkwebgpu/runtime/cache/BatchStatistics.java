package dev.sparkwebgpu.runtime.cache;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.columnar.ColumnBuilder$;
import org.apache.spark.sql.execution.columnar.ColumnStats;
import org.apache.spark.sql.execution.columnar.DoubleColumnStats;
import org.apache.spark.sql.execution.columnar.FloatColumnStats;
import org.apache.spark.sql.types.DataType;

/**
 * The bounds and counts by which Spark skips a cached batch. They equal the statistics of Spark's own cache, except
 * that NaN counts as the upper bound.
 */
final class BatchStatistics {
    private static final int UPPER_BOUND = 1;

    private final ColumnStats[] columns;
    private final int[] floatColumns;
    private final BitSet hasNan = new BitSet();

    BatchStatistics(List<DataType> types) {
        columns = types.stream()
                .map(type -> ColumnBuilder$.MODULE$.apply(type, 1, "", false).columnStats())
                .toArray(ColumnStats[]::new);
        floatColumns = IntStream.range(0, columns.length)
                .filter(ordinal ->
                        columns[ordinal] instanceof FloatColumnStats || columns[ordinal] instanceof DoubleColumnStats)
                .toArray();
    }

    void add(InternalRow row) {
        for (int ordinal = 0; ordinal < columns.length; ordinal++) {
            columns[ordinal].gatherStats(row, ordinal);
        }
        for (int ordinal : floatColumns) {
            if (!row.isNullAt(ordinal)
                    && Double.isNaN(isFloat(ordinal) ? row.getFloat(ordinal) : row.getDouble(ordinal))) {
                hasNan.set(ordinal);
            }
        }
    }

    private boolean isFloat(int ordinal) {
        return columns[ordinal] instanceof FloatColumnStats;
    }

    InternalRow toRow() {
        List<Object> values = new ArrayList<>();
        for (int ordinal = 0; ordinal < columns.length; ordinal++) {
            Object[] collected = columns[ordinal].collectedStatistics();
            // Spark's bounds ignore NaN, although Spark's comparisons treat NaN as the greatest value.
            if (hasNan.get(ordinal)) {
                collected[UPPER_BOUND] = isFloat(ordinal) ? (Object) Float.NaN : (Object) Double.NaN;
            }
            values.addAll(Arrays.asList(collected));
        }
        return new GenericInternalRow(values.toArray());
    }
}
