package dev.sparkwebgpu.planner.cost;

import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.text.LinesFormat;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import scala.math.BigInt;

/**
 * Estimates the sizes of a plan's leaves: from their files, from the stages that have run, or else from Spark's
 * statistics.
 */
public final class Sources {
    // File bytes for each byte of Spark's default row size, as in TPC-H's lineitem.
    private static final double PARQUET_AND_ORC_BYTES = 0.2;
    private static final double TEXT_BYTES = 0.75;
    // For a smaller scan, reading a footer is not worth the request.
    private static final long LEAST_SAMPLED_BYTES = 1 << 20;

    private final IdentityHashMap<SparkPlan, Double> rows = new IdentityHashMap<>();
    private final Map<ExprId, RowWidth> columns = new HashMap<>();

    /** The estimated rows of a leaf, or 0 if nothing is known. */
    double rows(SparkPlan leaf) {
        return rows.computeIfAbsent(
                leaf, unused -> leaf instanceof FileSourceScanExec scan ? rowsInFiles(scan) : rowsByStatistics(leaf));
    }

    /** The measured width of a leaf's column. Empty until {@link #rows} has been called for that leaf. */
    Optional<RowWidth> width(Attribute column) {
        return Optional.ofNullable(columns.get(column.exprId()));
    }

    private double rowsInFiles(FileSourceScanExec scan) {
        HadoopFsRelation relation = scan.relation();
        boolean isParquet = relation.fileFormat() instanceof ParquetFileFormat;
        Optional<LinesFormat> lines = LinesFormat.of(scan);
        double rowBytes = Math.max(
                        lines.map(LinesFormat::records)
                                .orElse(relation.dataSchema())
                                .defaultSize(),
                        1)
                * (isParquet || relation.fileFormat() instanceof OrcFileFormat ? PARQUET_AND_ORC_BYTES : TEXT_BYTES);
        lines.ifPresent(format -> remember(scan.output().head(), new RowWidth(1, rowBytes)));
        Listing listing = Listing.of(scan);
        double bytes = listing.bytes() * scan.conf().fileCompressionFactor();
        Optional<ParquetSample> sample = !isParquet || bytes < LEAST_SAMPLED_BYTES
                ? Optional.empty()
                : Optional.ofNullable(listing.largest())
                        .flatMap(file -> ParquetSample.of(
                                file,
                                () -> relation.sparkSession()
                                        .sessionState()
                                        .newHadoopConfWithOptions(relation.options())));
        sample.ifPresent(footer -> Scala.list(scan.output()).forEach(column -> {
            RowWidth stored = footer.columns().get(column.name().toLowerCase(Locale.ROOT));
            if (stored != null) {
                remember(column, stored);
            }
        }));
        return sample.map(footer -> bytes * footer.rowsPerByte()).orElse(bytes / rowBytes);
    }

    private double rowsByStatistics(SparkPlan leaf) {
        Optional<Statistics> known = statistics(leaf)
                .filter(statistics ->
                        statistics.sizeInBytes().doubleValue() < leaf.conf().defaultSizeInBytes());
        if (known.isEmpty()) {
            return 0;
        }
        double bytes = known.get().sizeInBytes().doubleValue();
        double rowBytes = Math.max(leaf.schema().defaultSize(), 1);
        double count =
                Scala.optional(known.get().rowCount()).map(BigInt::doubleValue).orElse(bytes / rowBytes);
        // Derive widths only from a shuffle's statistics. Other statistics include columns that the leaf does not
        // return.
        if (leaf instanceof ShuffleQueryStageExec && count > 0) {
            List<Attribute> varying =
                    Scala.list(leaf.output()).stream().filter(Estimates::varies).toList();
            double surplus = bytes / count - rowBytes;
            varying.forEach(column -> remember(column, new RowWidth(1, surplus / varying.size())));
        }
        return count;
    }

    private static Optional<Statistics> statistics(SparkPlan leaf) {
        if (leaf instanceof QueryStageExec stage && stage.isMaterialized()) {
            return Optional.of(stage.getRuntimeStatistics());
        }
        if (leaf instanceof InMemoryTableScanExec cached) {
            return Optional.of(cached.relation().computeStats());
        }
        // The logical link points at the projections and filters that were planned with the leaf, so descend to the
        // leaf.
        return Scala.optional(leaf.logicalLink())
                .map(logical -> logical.collectLeaves().head().stats());
    }

    /** Records at least Spark's default size for the type, because the stored bytes may be only dictionary codes. */
    private void remember(Attribute column, RowWidth width) {
        if (Estimates.varies(column)) {
            columns.put(
                    column.exprId(),
                    new RowWidth(
                            width.values(),
                            Math.max(width.bytes(), column.dataType().defaultSize())));
        }
    }
}
