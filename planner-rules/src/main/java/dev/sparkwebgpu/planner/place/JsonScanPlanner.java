package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.translate.JsonScans;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Optional;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Offers the parsing of JSON files to placement, and gives Spark its own scan back wherever no stage has taken that. */
final class JsonScanPlanner {
    private static final TreeNodeTag<String> LEFT = new TreeNodeTag<>("webgpu.reasonOfScan");

    private JsonScanPlanner() {}

    static SparkPlan offered(SparkPlan plan) {
        if (FuseStages.isFinished(plan)) {
            return plan;
        }
        return JsonScans.isCandidate(plan)
                        && obstacle((FileSourceScanExec) plan).isEmpty()
                ? JsonScans.split((FileSourceScanExec) plan)
                : plan.mapChildren(JsonScanPlanner::offered);
    }

    static Optional<String> obstacle(FileSourceScanExec scan) {
        return JsonScans.obstacle(scan)
                .or(() -> Optional.of("a function such as rand would see rows that Spark's parser drops")
                        .filter(reason ->
                                OrderSensitiveOperators.relianceOn(scan).has(Reliance.Order.EXACT)
                                        && JsonScans.dropsRows(scan)));
    }

    static SparkPlan withoutThoseLeft(SparkPlan plan) {
        return plan.transformUp(Scala.everywhere(node -> JsonScans.originalOf(node)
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
