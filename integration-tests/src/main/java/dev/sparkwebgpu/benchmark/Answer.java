package dev.sparkwebgpu.benchmark;

import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.JavaConverters;

/**
 * A digest of a result. It depends on every bit of every row, and not on their order or partitioning.
 *
 * @param checksum the sum of the rows' hashes, in hexadecimal, since readers of JSON round large numbers
 */
record Answer(long rows, String checksum) {
    static Answer of(Dataset<Row> result) {
        return of(result, columns(result.schema()).toList());
    }

    /**
     * A digest for any query. It leaves out some columns, and rounds columns of doubles to floats, since the last bits
     * of a sum depend on the order in which it was added.
     */
    static Answer rounded(Dataset<Row> result, List<String> leftOut) {
        String[] names = result.columns();
        return of(
                result,
                columns(result.schema())
                        .filter(column -> !leftOut.contains(names[column.ordinal()]))
                        .<Expression>map(column -> column.dataType().equals(DataTypes.DoubleType)
                                ? new Cast(column, DataTypes.FloatType, Option.empty())
                                : column)
                        .toList());
    }

    private static Stream<BoundReference> columns(StructType schema) {
        return IntStream.range(0, schema.size())
                .mapToObj(index -> new BoundReference(index, schema.apply(index).dataType(), true));
    }

    /** Hashes outside the plan, so that the engine under test neither takes part nor skips producing the rows. It avoids
     * {@code toRdd}, for which the plugin makes another plan than the one that was timed. */
    private static Answer of(Dataset<Row> result, List<? extends Expression> hashed) {
        QueryExecution query = result.queryExecution();
        SparkPlan plan = query.executedPlan();
        List<long[]> partitions = SQLExecution.withNewExecutionId(
                query,
                Option.empty(),
                () -> plan.execute()
                        .toJavaRDD()
                        .mapPartitions(
                                rows -> List.of(countAndSum(rows, hashed)).iterator())
                        .collect());
        return new Answer(
                partitions.stream().mapToLong(partition -> partition[0]).sum(),
                Long.toHexString(
                        partitions.stream().mapToLong(partition -> partition[1]).sum()));
    }

    private static long[] countAndSum(Iterator<InternalRow> rows, List<? extends Expression> hashed) {
        UnsafeProjection toBytes = UnsafeProjection.create(
                JavaConverters.asScalaBuffer(List.<Expression>copyOf(hashed)).toList());
        long count = 0;
        long sum = 0;
        while (rows.hasNext()) {
            UnsafeRow row = toBytes.apply(rows.next());
            sum += XXH64.hashUnsafeWords(row.getBaseObject(), row.getBaseOffset(), row.getSizeInBytes(), 0);
            count++;
        }
        return new long[] {count, sum};
    }

    @Override
    public String toString() {
        return rows + " rows, checksum " + checksum;
    }
}
