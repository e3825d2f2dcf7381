package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.planner.translate.HostAggregates;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Optional;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Beside a {@code DISTINCT} function, Spark computes each other function for each distinct value, and then merges those in the
 * order of its groups. The value of a sketch such as {@code percentile_approx} depends on that order, which only Spark's operators give.
 */
final class MergedSketches {
    private static final TreeNodeTag<Boolean> PINNED = new TreeNodeTag<>("webgpu.feedsMergedSketch");

    private MergedSketches() {}

    static void markBeneath(SparkPlan operator) {
        if (!Aggregation.isCandidate(operator) || !HostAggregates.mergesSketchesPartly(operator)) {
            return;
        }
        for (SparkPlan below = Chains.below(operator); below.children().size() == 1; below = Chains.below(below)) {
            below.setTagValue(PINNED, true);
            if (Aggregation.isCandidate(below) && !HostAggregates.mergesSketchesPartly(below)) {
                return;
            }
        }
    }

    static Optional<String> reason(SparkPlan operator) {
        return Scala.optional(operator.getTagValue(PINNED))
                .map(pinned ->
                        "beside DISTINCT, an aggregate function with no kernel may depend on Spark's order of groups");
    }
}
