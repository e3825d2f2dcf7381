package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.ExtendedExplainGenerator;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;

/** Why each operator was left to Spark. EXPLAIN shows this after the plan. */
public final class Reasons implements ExtendedExplainGenerator {
    private static final TreeNodeTag<String> TAG = new TreeNodeTag<>("webgpu.reason");

    static void set(SparkPlan operator, String reason) {
        operator.setTagValue(TAG, reason);
    }

    /** Returns an operator in Spark's own form, with the reason for which it stays so. */
    static SparkPlan leave(SparkPlan operator, String reason) {
        SparkPlan left = ShuffledJoins.restored(operator);
        set(left, reason);
        return left;
    }

    static void clear(SparkPlan operator) {
        operator.unsetTagValue(TAG);
    }

    public static Optional<String> of(SparkPlan operator) {
        return Scala.optional(operator.getTagValue(TAG));
    }

    @Override
    public String title() {
        return "spark-webgpu: left to Spark";
    }

    @Override
    public String generateExtendedInfo(SparkPlan plan) {
        List<SparkPlan> nodes = new ArrayList<>();
        collect(plan, nodes);
        Set<String> lines = new LinkedHashSet<>();
        nodes.forEach(node -> of(node).ifPresent(reason ->
                lines.add(node.simpleString(node.conf().maxToStringFields()) + "\n    " + reason + "\n")));
        String reasons = lines.isEmpty() ? "Nothing.\n" : String.join("", lines);
        List<WebGpuStageExec> stages = nodes.stream()
                .filter(WebGpuStageExec.class::isInstance)
                .map(WebGpuStageExec.class::cast)
                .toList();
        return stages.isEmpty() || !Settings.of(plan.conf()).explainsWgsl()
                ? reasons
                : reasons + "\n== spark-webgpu: WGSL ==\n"
                        + stages.stream().map(Reasons::wgsl).distinct().collect(Collectors.joining());
    }

    private static void collect(SparkPlan plan, List<SparkPlan> nodes) {
        nodes.add(plan);
        inputsOf(plan).forEach(child -> collect(child, nodes));
        Scala.list(plan.subqueries()).forEach(subquery -> collect(subquery, nodes));
    }

    /** A node's children, or the plan that it hides. */
    public static List<SparkPlan> inputsOf(SparkPlan node) {
        if (node instanceof AdaptiveSparkPlanExec adaptive) {
            return List.of(adaptive.executedPlan());
        }
        return node instanceof QueryStageExec stage ? List.of(stage.plan()) : Scala.list(node.children());
    }

    /** The kernels that were generated for a stage. No text of the query is in them. */
    private static String wgsl(WebGpuStageExec stage) {
        List<SparkPlan> operators = stage.operators().bottomUp();
        return OperatorRules.ofStage(operators).program(operators).kernels().stream()
                .map(kernel -> "// " + stage.nodeName() + ", kernel " + kernel.name() + "\n" + kernel.wgsl() + "\n")
                .collect(Collectors.joining());
    }
}
