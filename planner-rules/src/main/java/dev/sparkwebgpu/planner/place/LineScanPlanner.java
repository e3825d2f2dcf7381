package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.translate.LineScans;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Optional;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Offers the parsing of JSON and CSV files to placement, and gives Spark its own scan back wherever no stage has taken that. */
final class LineScanPlanner {
    private static final TreeNodeTag<String> LEFT = new TreeNodeTag<>("webgpu.reasonOfScan");

    private LineScanPlanner() {}

    static SparkPlan offered(SparkPlan plan) {
        if (FuseStages.isFinished(plan)) {
            return plan;
        }
        return LineScans.isCandidate(plan)
                        && obstacle((FileSourceScanExec) plan).isEmpty()
                ? LineScans.split((FileSourceScanExec) plan)
                : plan.mapChildren(LineScanPlanner::offered);
    }

    static Optional<String> obstacle(FileSourceScanExec scan) {
        return LineScans.obstacle(scan)
                .or(() -> Optional.of("a function such as rand would see rows that Spark's parser drops")
                        .filter(reason ->
                                OrderSensitiveOperators.relianceOn(scan).has(Reliance.Order.EXACT)
                                        && LineScans.dropsRows(scan)));
    }

    static SparkPlan withoutThoseLeft(SparkPlan plan) {
        return plan.transformUp(Scala.everywhere(node -> LineScans.originalOf(node)
                .<SparkPlan>map(scan -> {
                    Reasons.of(node).ifPresent(reason -> scan.setTagValue(LEFT, reason));
                    return scan;
                })
                .orElse(node)));
    }

    /** Why Spark parses the files of a scan. */
    static String reason(FileSourceScanExec scan) {
        return obstacle(scan)
                .or(() -> Scala.optional(scan.getTagValue(LEFT)))
                .orElse("no stage parses it, so Spark does");
    }
}
