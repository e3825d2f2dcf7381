package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.nio.file.Files;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** Spark's usual scan of Parquet files, and Delta's, which only gives the columns other names. */
final class FileSourceTable implements ParquetTable {
    private static final String DELTA = "org.apache.spark.sql.delta.DeltaParquetFileFormat";
    // Delta's reader makes these columns from deletion vectors.
    private static final String DELTAS_OWN_COLUMN = "__delta_internal";
    private static final String DELTAS_SCHEMA = "prepareSchemaForRead";
    private static final String DELTAS_FILTERS = "prepareFiltersForRead";

    private record Reader(RDD<InternalRow> rdd) implements OwnReader {
        @Override
        public scala.collection.Iterator<?> open(int partition, PartitionedFile split) {
            return rdd.iterator(new FilePartition(partition, new PartitionedFile[] {split}), TaskContext.get());
        }
    }

    @Override
    public boolean matches(SparkPlan plan) {
        if (!(plan instanceof FileSourceScanExec scan)) {
            return false;
        }
        HadoopFsRelation relation = scan.relation();
        Class<?> format = relation.fileFormat().getClass();
        // Any other subclass may drop or change rows as it reads.
        boolean isKnown = format == ParquetFileFormat.class
                || (format.getName().equals(DELTA)
                        && OtherLibrary.has(format, DELTAS_SCHEMA, StructType.class)
                        && OtherLibrary.has(format, DELTAS_FILTERS, Seq.class)
                        && !scan.requiredSchema().exists(field -> field.name().startsWith(DELTAS_OWN_COLUMN)));
        // Any more columns are metadata.
        return isKnown
                && scan.output().size()
                        == scan.requiredSchema().size()
                                + relation.partitionSchema().size()
                && ParquetScan.decodes(
                        scan.requiredSchema(), relation.partitionSchema(), relation.options(), scan.conf());
    }

    @Override
    @SuppressWarnings("unchecked")
    public Files filesOf(SparkPlan plan) {
        FileSourceScanExec scan = (FileSourceScanExec) plan;
        HadoopFsRelation relation = scan.relation();
        Object format = relation.fileFormat();
        boolean isDelta = format.getClass().getName().equals(DELTA);
        return new Files(
                scan.inputRDD(),
                partition -> ((FilePartition) partition).files(),
                new Reader(scan.inputRDD()),
                isDelta
                        ? (StructType) OtherLibrary.call(format, DELTAS_SCHEMA, scan.requiredSchema())
                        : scan.requiredSchema(),
                relation.partitionSchema(),
                Scala.list(
                        isDelta
                                ? (Seq<Filter>) OtherLibrary.call(format, DELTAS_FILTERS, scan.pushedDownFilters())
                                : scan.pushedDownFilters()),
                relation.options(),
                scan.bucketedScan());
    }
}
