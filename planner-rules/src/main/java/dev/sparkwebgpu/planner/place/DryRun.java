package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.translate.LineScans;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;

/** Plans as usual but keeps Spark's plan, with a verdict as the reason of each operator that a stage could take. */
public final class DryRun {
    public static final String WOULD_RUN = "it would run on the GPU";
    // Copies and pieces of an operator inherit its tags.
    private static final TreeNodeTag<Integer> NUMBER = new TreeNodeTag<>("webgpu.number");

    private DryRun() {}

    static void mark(SparkPlan plan, UnaryOperator<SparkPlan> planner) {
        List<SparkPlan> operators = Scala.list(plan.map(node -> node)).stream()
                .filter(OperatorRules::hasRule)
                .toList();
        for (int number = 0; number < operators.size(); number++) {
            operators.get(number).setTagValue(NUMBER, number);
        }
        Map<Integer, String> left = new HashMap<>();
        List<SparkPlan> planned = Scala.list(planner.apply(plan).map(each -> each));
        // A scan whose lines a stage would parse is gone from that plan.
        Scala.list(plan.collectLeaves()).stream()
                .filter(leaf -> LineScans.isCandidate(leaf) && !planned.contains(leaf))
                .forEach(scan -> Reasons.set(scan, WOULD_RUN));
        for (SparkPlan node : planned) {
            if (OperatorRules.hasRule(node)) {
                Scala.optional(node.getTagValue(NUMBER))
                        .ifPresent(number -> Reasons.of(node).ifPresent(reason -> left.putIfAbsent(number, reason)));
            }
        }
        for (int number = 0; number < operators.size(); number++) {
            Reasons.set(operators.get(number), left.getOrDefault(number, WOULD_RUN));
        }
    }
}
