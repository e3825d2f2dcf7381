package dev.sparkwebgpu.planner.cost;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** The total size of a scan's files, and the largest file, after static pruning. */
record Listing(long bytes, @Nullable FileStatus largest) implements Serializable {
    private static final TreeNodeTag<Listing> TAG = new TreeNodeTag<>("webgpu.listing");

    /**
     * Lists the files separately from the scan. The scan's own listing fills metrics, which Spark clears between
     * planning and execution.
     */
    static Listing of(FileSourceScanExec scan) {
        return Scala.optional(scan.getTagValue(TAG)).orElseGet(() -> {
            List<FileStatus> files = Scala.list(scan.relation()
                            .location()
                            .listFiles(
                                    withoutSubqueries(scan.partitionFilters()), withoutSubqueries(scan.dataFilters())))
                    .stream()
                    .flatMap(folder -> Scala.list(folder.files()).stream())
                    .map(FileStatusWithMetadata::fileStatus)
                    .toList();
            Listing listing = new Listing(
                    files.stream().mapToLong(FileStatus::getLen).sum(),
                    files.stream()
                            .max(Comparator.comparingLong(FileStatus::getLen))
                            .orElse(null));
            scan.setTagValue(TAG, listing);
            return listing;
        });
    }

    /** Drops the filters that contain a subquery, because subqueries have not run yet. */
    private static Seq<Expression> withoutSubqueries(Seq<Expression> filters) {
        return Scala.seq(Scala.list(filters).stream()
                .filter(filter -> !filter.exists(PlanExpression.class::isInstance))
                .toList());
    }
}
