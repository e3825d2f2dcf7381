package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.kernels.op.decode.Leaf;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SessionState;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.collection.Iterator;

/**
 * One of Spark's Parquet scans, as an executor needs it to read pages itself. Spark still lists and prunes the files.
 *
 * @param sparksReader the scan's own RDD, of batches if {@code columnar} and else of rows
 * @param hadoop the entries of Hadoop's configuration, which are far quicker to send than the object
 */
public record ParquetScan(
        RDD<InternalRow> sparksReader,
        boolean columnar,
        StructType stored,
        StructType partitioning,
        Map<String, String> hadoop,
        Pushdown pushdown,
        Calendars calendars,
        SQLMetric outputRows)
        implements Serializable {
    /** What the filters of row groups and pages are made of. */
    record Pushdown(
            List<Filter> filters,
            boolean dates,
            boolean timestamps,
            boolean decimals,
            boolean strings,
            int inThreshold,
            boolean caseSensitive)
            implements Serializable {}

    /** The rebase modes for files that do not name their own, and whether INT96 is a timestamp in UTC. */
    record Calendars(String datetimeMode, String int96Mode, boolean plainInt96) implements Serializable {}

    /** Whether a plan is a scan whose pages the device may be able to decode. Each file is looked at when it is read. */
    public static boolean decodes(SparkPlan plan) {
        // A subclass, such as Delta's, may drop or change rows as it reads.
        if (!(plan instanceof FileSourceScanExec scan)
                || scan.relation().fileFormat().getClass() != ParquetFileFormat.class) {
            return false;
        }
        HadoopFsRelation relation = scan.relation();
        StructType stored = scan.requiredSchema();
        return relation.fileFormat().supportBatch(relation.sparkSession(), scan.schema())
                // Which rows of a corrupt file remain depends on how Spark's reader batches and when it decodes.
                && !new FileSourceOptions(relation.options()).ignoreCorruptFiles()
                // Any more columns are metadata.
                && scan.output().size()
                        == stored.size() + relation.partitionSchema().size()
                && !stored.exists(field -> field.name().equals(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME()))
                && stored.forall(field -> SparkTypes.transparent(field.dataType())
                        .filter(Leaf::allows)
                        .isPresent())
                && relation.partitionSchema()
                        .forall(field -> SparkTypes.scalar(field.dataType()).isPresent());
    }

    public static ParquetScan of(FileSourceScanExec scan) {
        // This runs the subqueries of dynamic pruning and of the pushed filters.
        scan.prepare();
        scan.waitForSubqueries();
        HadoopFsRelation relation = scan.relation();
        SessionState state = relation.sparkSession().sessionState();
        SQLConf conf = state.conf();
        Map<String, String> hadoop = new HashMap<>();
        state.newHadoopConfWithOptions(relation.options())
                .forEach(entry -> hadoop.put(entry.getKey(), entry.getValue()));
        hadoop.put(SQLConf.CASE_SENSITIVE().key(), Boolean.toString(conf.caseSensitiveAnalysis()));
        ParquetOptions options = new ParquetOptions(relation.options(), conf);
        return new ParquetScan(
                scan.inputRDD(),
                scan.supportsColumnar(),
                scan.requiredSchema(),
                relation.partitionSchema(),
                hadoop,
                new Pushdown(
                        conf.parquetFilterPushDown() ? Scala.list(scan.pushedDownFilters()) : List.of(),
                        conf.parquetFilterPushDownDate(),
                        conf.parquetFilterPushDownTimestamp(),
                        conf.parquetFilterPushDownDecimal(),
                        conf.parquetFilterPushDownStringPredicate(),
                        conf.parquetFilterPushDownInFilterThreshold(),
                        conf.caseSensitiveAnalysis()),
                new Calendars(
                        options.datetimeRebaseModeInRead(),
                        options.int96RebaseModeInRead(),
                        conf.isParquetINT96AsTimestamp() && !conf.isParquetINT96TimestampConversion()),
                scan.longMetric("numOutputRows"));
    }

    List<DataType> types() {
        return Stream.concat(Arrays.stream(stored.fields()), Arrays.stream(partitioning.fields()))
                .map(StructField::dataType)
                .toList();
    }

    List<Leaf> leaves() {
        return types().stream()
                .flatMap(type -> Leaf.of(
                        SparkTypes.inputCarrier(type), type instanceof DecimalType decimal ? decimal.precision() : 0)
                        .stream())
                .toList();
    }

    Configuration configuration() {
        Configuration configuration = new Configuration(false);
        hadoop.forEach(configuration::set);
        return configuration;
    }

    /** What Spark's own reader gives for some files. */
    Iterator<?> readWithSpark(int partition, PartitionedFile file) {
        return sparksReader.iterator(new FilePartition(partition, new PartitionedFile[] {file}), TaskContext.get());
    }
}
