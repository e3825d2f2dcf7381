package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.node.ScanFormats;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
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
    /** Marks a projection that only picks columns. That costs nothing, so users are not shown this. */
    static final String IDLE = "it only picks columns";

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

    /** The reason that the planner gave, if it has decided against an operator. */
    static Optional<String> of(SparkPlan operator) {
        return Scala.optional(operator.getTagValue(TAG));
    }

    static boolean isIdle(SparkPlan operator) {
        return of(operator).equals(Optional.of(IDLE));
    }

    /** Why an operator that a stage could take, and that computes something, has stayed with Spark. */
    public static Optional<String> forUser(SparkPlan operator) {
        return isIdle(operator) ? Optional.empty() : of(operator);
    }

    @Override
    public String title() {
        return "spark-webgpu: left to Spark";
    }

    @Override
    public String generateExtendedInfo(SparkPlan plan) {
        List<SparkPlan> nodes = new ArrayList<>();
        collect(plan, nodes);
        // Spark explains a running query again after each of its shuffles, and finding an obstacle takes a translation.
        boolean isRunning = plan instanceof AdaptiveSparkPlanExec adaptive
                && !adaptive.isFinalPlan()
                && nodes.stream().anyMatch(QueryStageExec.class::isInstance);
        Set<String> lines = new LinkedHashSet<>();
        Set<SparkPlan> decoded = Collections.newSetFromMap(new IdentityHashMap<>());
        for (SparkPlan node : nodes) {
            if (node instanceof WebGpuStageExec stage) {
                Optional.of(stage.child()).filter(ScanFormats::decodeOnDevice).ifPresent(decoded::add);
                for (SparkPlan operator : stage.operators().bottomUp()) {
                    HostEvaluation.describe(operator)
                            .ifPresent(blockers -> lines.add(line(
                                    operator, "it runs in a stage, which has the CPU evaluate a part: " + blockers)));
                }
            } else if (!decoded.contains(node)) {
                // An operator that waits for adaptive execution has no reason yet, but its obstacle is known.
                forUser(node)
                        .or(() -> isRunning ? Optional.empty() : OperatorRules.obstacle(node))
                        .or(() -> OtherOperators.reason(node))
                        .ifPresent(reason -> lines.add(line(node, reason)));
            }
        }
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

    private static String line(SparkPlan operator, String reason) {
        return operator.simpleString(operator.conf().maxToStringFields()) + "\n    " + reason + "\n";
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
