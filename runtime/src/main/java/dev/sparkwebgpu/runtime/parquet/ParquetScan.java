package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.kernels.op.decode.Leaf;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.HadoopSettings;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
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
 * A scan of Parquet files, as an executor needs it to read pages itself.
 *
 * @param sparksReader gives batches if {@code columnar}, and else rows
 */
public record ParquetScan(
        ParquetTable.OwnReader sparksReader,
        boolean columnar,
        StructType stored,
        StructType partitioning,
        HadoopSettings hadoop,
        Pushdown pushdown,
        Calendars calendars,
        SQLMetric outputRows)
        implements Serializable {
    private static final List<ParquetTable> TABLES =
            List.of(new FileSourceTable(), new BatchScanTable(), new IcebergTable());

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
        return TABLES.stream().anyMatch(table -> table.matches(plan));
    }

    /** Whether the device can decode these columns, and Spark would read them as the device does. */
    static boolean decodes(
            StructType stored,
            StructType partitioning,
            scala.collection.immutable.Map<String, String> options,
            SQLConf conf) {
        return ParquetUtils.isBatchReadSupportedForSchema(conf, stored)
                // Which rows of a corrupt file remain depends on how Spark's reader batches and when it decodes.
                && !new FileSourceOptions(options).ignoreCorruptFiles()
                && !stored.exists(field -> field.name().equals(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME()))
                && stored.forall(field -> SparkTypes.transparent(field.dataType())
                        .filter(Leaf::allows)
                        .isPresent())
                && partitioning.forall(
                        field -> SparkTypes.scalar(field.dataType()).isPresent());
    }

    static ParquetTable.Files filesOf(SparkPlan scan) {
        // This runs the subqueries of dynamic pruning and of the pushed filters.
        scan.prepare();
        scan.waitForSubqueries();
        return TABLES.stream()
                .filter(table -> table.matches(scan))
                .findFirst()
                .orElseThrow()
                .filesOf(scan);
    }

    static ParquetScan of(SparkPlan scan, ParquetTable.Files files) {
        SessionState state = sessionOf(scan).sessionState();
        SQLConf conf = state.conf();
        Map<String, String> hadoop = new HashMap<>();
        state.newHadoopConfWithOptions(files.options()).forEach(entry -> hadoop.put(entry.getKey(), entry.getValue()));
        hadoop.put(SQLConf.CASE_SENSITIVE().key(), Boolean.toString(conf.caseSensitiveAnalysis()));
        ParquetOptions options = new ParquetOptions(files.options(), conf);
        return new ParquetScan(
                files.reader(),
                scan.supportsColumnar(),
                files.stored(),
                files.partitioning(),
                new HadoopSettings(hadoop.entrySet()),
                new Pushdown(
                        conf.parquetFilterPushDown() ? files.filters() : List.of(),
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

    /** A table may have been read in another session than the query's. */
    static SparkSession sessionOf(SparkPlan scan) {
        return scan instanceof FileSourceScanExec files ? files.relation().sparkSession() : scan.session();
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

    /** What Spark's own reader gives for some files. */
    Iterator<?> readWithSpark(int partition, PartitionedFile file) {
        return sparksReader.open(partition, file);
    }
}
