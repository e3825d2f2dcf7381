package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.Scala;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * Marks the operators whose output must keep Spark's own partitions and order, because something above them can tell:
 * {@code rand}, a sample and their like. Under adaptive execution only the early rule sees that far up.
 */
final class Pins {
    private static final TreeNodeTag<Boolean> TAG = new TreeNodeTag<>("webgpu.pinned");

    private Pins() {}

    static void mark(SparkPlan plan) {
        mark(plan, false);
    }

    private static void mark(SparkPlan plan, boolean pinned) {
        boolean pinsBelow =
                pinned || plan instanceof SampleExec || !plan.expressions().forall(Expression::deterministic);
        if (pinsBelow && (plan instanceof ShuffleExchangeExec || ShuffledJoins.isCandidate(plan))) {
            plan.setTagValue(TAG, true);
        }
        Scala.list(plan.children()).forEach(child -> mark(child, pinsBelow));
    }

    static Optional<String> reason(SparkPlan operator) {
        return Scala.optional(operator.getTagValue(TAG))
                .map(pinned -> "a sample or a function such as rand depends on its partitions and their order");
    }
}
