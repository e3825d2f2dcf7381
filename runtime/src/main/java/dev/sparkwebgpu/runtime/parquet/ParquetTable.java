package dev.sparkwebgpu.runtime.parquet;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.Partition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;

/** A kind of scan whose files are Parquet. The scan still lists and prunes them, and its own reader takes any that the device does not. */
interface ParquetTable {
    /** The scan's own reader. It gives the same rows of a split as {@link SplitReader} does, in batches if the scan is columnar. */
    interface OwnReader extends Serializable {
        /** The result is {@link AutoCloseable}, and counts its rows in the task's metrics. */
        scala.collection.Iterator<?> open(int partition, PartitionedFile split);

        /** Whether the split's rows are exactly those that its file stores. */
        default boolean isPlain(PartitionedFile split) {
            return true;
        }

        /** Whether a column that a file lacks is null, unless its field has a default. */
        default boolean missingIsNull() {
            return true;
        }
    }

    /**
     * What a scan reads.
     *
     * @param stored the columns from the files, with the names or ids that they have there
     * @param filters those by which the scan's own reader skips row groups and pages
     * @param splits the files of each partition of {@code rdd}
     */
    record Files(
            RDD<InternalRow> rdd,
            Function<Partition, PartitionedFile[]> splits,
            OwnReader reader,
            StructType stored,
            StructType partitioning,
            List<Filter> filters,
            scala.collection.immutable.Map<String, String> options,
            boolean isBucketed) {}

    /** Whether a plan is such a scan, with nothing in it that only its own reader knows. It opens no file. */
    boolean matches(SparkPlan plan);

    /** The subqueries of the scan must have run. */
    Files filesOf(SparkPlan scan);
}
