package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.execution.SparkPlan;

/** Plans an operator that ends its stage, over a child that has been planned. It takes in the stage beneath it, where it can. */
final class LastOperatorPlanner {
    private LastOperatorPlanner() {}

    /** Returns the operator's stage, or else the operator with a reason. */
    static SparkPlan plan(SparkPlan operator, DeviceEligibility placement) {
        return fuse(operator, operator, placement, stage -> {
            stage.copyTagsFrom(operator);
            return stage;
        });
    }

    /** Returns what {@code finish} makes of a stage that ends in {@code sink}, or else the original. */
    static SparkPlan fuse(
            SparkPlan original, SparkPlan sink, DeviceEligibility placement, UnaryOperator<SparkPlan> finish) {
        List<SparkPlan> operators = List.of(sink);
        Optional<String> obstacle = ChainPlanner.obstacle(sink);
        if (obstacle.isPresent()) {
            return Reasons.leave(original, obstacle.get());
        }
        for (List<SparkPlan> longer = withMore(operators);
                longer.size() > operators.size() && ChainPlanner.excess(longer).isEmpty();
                longer = withMore(operators)) {
            operators = longer;
        }
        SparkPlan child = Chains.below(operators.get(0));
        Optional<String> objection = placement.objection(operators, child);
        return objection.isPresent()
                ? Reasons.leave(original, objection.get())
                : finish.apply(OperatorRules.stage(operators, child));
    }

    private static boolean isSelect(WebGpuStageExec stage) {
        return stage.operators().bottomUp().stream()
                .allMatch(operator -> StageTranslator.isCandidate(operator) && !OperatorRules.endsStage(operator));
    }

    /** Extends the operators downwards, by the stage beneath them or by a projection that only picks columns. */
    private static List<SparkPlan> withMore(List<SparkPlan> operators) {
        SparkPlan next = Chains.below(operators.get(0));
        List<SparkPlan> more = new ArrayList<>();
        if (OperatorRules.beginsStage(operators.get(0))) {
            return operators;
        } else if (Reasons.isIdle(next)) {
            more.add(next);
        } else if (next instanceof WebGpuStageExec stage && isSelect(stage)) {
            more.addAll(stage.operators().bottomUpOver(Scala.list(stage.children())));
        }
        more.addAll(operators);
        return more;
    }
}
