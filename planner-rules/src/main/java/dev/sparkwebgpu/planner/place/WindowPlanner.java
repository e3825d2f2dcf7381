package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.window.GroupLimit;
import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.operator.WindowChainRule;
import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.planner.translate.KeyParts;
import dev.sparkwebgpu.planner.translate.WindowChain;
import dev.sparkwebgpu.planner.translate.WindowRules;
import dev.sparkwebgpu.runtime.node.SortRowsExec;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.Partial$;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import scala.Option;

/** Fuses the stage of a window or a group limit with the operators around it. */
final class WindowPlanner {
    private WindowPlanner() {}

    /** One stage for a window and the stage of the group limit beneath it, if that is what they are. */
    static Optional<SparkPlan> withLimitBeneath(SparkPlan operator, DeviceEligibility placement) {
        if (!(operator instanceof WindowExec window)) {
            return Optional.empty();
        }
        SparkPlan child = window.child();
        boolean takesLimit = chainOf(child)
                        .filter(limit -> new WindowChain(limit).canGoUnder(window))
                        .isPresent()
                && ChainPlanner.refusalAlone(window, placement).isEmpty();
        return takesLimit ? joined(List.of(operator), child) : Optional.empty();
    }

    /** Fuses filters and projections into the stage beneath them, if that is a window's stage. */
    static Optional<SparkPlan> withStageBeneath(List<SparkPlan> operators, SparkPlan child) {
        return operators.stream()
                        .allMatch(operator -> (operator instanceof FilterExec || operator instanceof ProjectExec)
                                && !operator.expressions().exists(HostEvaluation::isLikely))
                ? joined(operators, child)
                : Optional.empty();
    }

    private static Optional<SparkPlan> joined(List<SparkPlan> operators, SparkPlan child) {
        return chainOf(child)
                .map(lower -> Stream.concat(lower.stream(), operators.stream()).toList())
                .filter(both -> ChainPlanner.excess(both).isEmpty())
                .map(both -> ChainPlanner.build(both, Optional.empty(), Chains.below(child)));
    }

    /** The operators of a window's stage. */
    private static Optional<List<SparkPlan>> chainOf(SparkPlan plan) {
        return plan instanceof WebGpuStageExec stage && stage.compiler() == WindowChainRule.INSTANCE
                ? Optional.of(stage.operators().bottomUpOver(Scala.list(stage.children())))
                : Optional.empty();
    }

    /**
     * Replaces a partial group limit and the sort beneath it by one limited sort, if a shuffle's child has that form.
     * The sort limits each batch by itself, so it may keep extra rows, which the final limit drops.
     */
    static Optional<SortRowsExec> asLimitedSort(SparkPlan child) {
        return chainOf(child).filter(chain -> chain.size() == 1).flatMap(WindowPlanner::asLimitedSort);
    }

    private static Optional<SortRowsExec> asLimitedSort(List<SparkPlan> chain) {
        if (!(chain.get(0) instanceof WindowGroupLimitExec limit
                && limit.mode() instanceof Partial$
                && limit.child() instanceof WebGpuStageExec stage)) {
            return Optional.empty();
        }
        List<SparkPlan> sorting = stage.operators().bottomUpOver(Scala.list(stage.children()));
        WindowChain windowing = new WindowChain(chain);
        if (!(sorting.remove(sorting.size() - 1) instanceof SortRowsExec sort
                && sort.limit() == SortPlan.NO_LIMIT
                && windowing.hasOrder(Scala.list(sort.order())))) {
            return Optional.empty();
        }
        GroupLimit groups = new GroupLimit(
                KeyParts.count(windowing.partitionKeys()),
                WindowRules.rankingOf(limit.rankLikeFunction()).orElseThrow(),
                limit.limit());
        return Optional.of(new SortRowsExec(
                sort.order(),
                SortPlan.NO_LIMIT,
                false,
                Option.apply(groups),
                sorting.isEmpty() ? stage.child() : OperatorRules.stage(sorting, stage.child())));
    }
}
