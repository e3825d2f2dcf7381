package dev.sparkwebgpu.benchmark;

import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.types.StructType;

/**
 * A digest of a result. It depends on every bit of every row, and not on their order or partitioning.
 *
 * @param checksum the sum of the rows' hashes, in hexadecimal, since readers of JSON round large numbers
 */
record Answer(long rows, String checksum) {
    /** Hashes outside the plan, so that the engine under test neither takes part nor skips producing the rows. */
    static Answer of(Dataset<Row> result) {
        StructType schema = result.schema();
        List<long[]> partitions = result.queryExecution()
                .toRdd()
                .toJavaRDD()
                .mapPartitions(rows -> List.of(countAndSum(rows, schema)).iterator())
                .collect();
        return new Answer(
                partitions.stream().mapToLong(partition -> partition[0]).sum(),
                Long.toHexString(
                        partitions.stream().mapToLong(partition -> partition[1]).sum()));
    }

    private static long[] countAndSum(Iterator<InternalRow> rows, StructType schema) {
        UnsafeProjection toBytes = UnsafeProjection.create(schema);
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
