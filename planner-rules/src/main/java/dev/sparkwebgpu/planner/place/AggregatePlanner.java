package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.translate.AggregateTranslator;
import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.planner.translate.HostAggregates;
import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.planner.translate.SparkEvaluationOrder;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.runtime.node.HostAggregateExec;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;

/** Fuses one aggregate with as many of the operators beneath it as it can take. */
final class AggregatePlanner {
    private final DeviceEligibility placement;
    private final boolean splits;
    private final Predicate<SparkPlan> isOpen;
    private final BiFunction<SparkPlan, AlwaysEvaluatedColumns, SparkPlan> planner;

    /** {@code planner} plans what lies beneath the stage. */
    AggregatePlanner(
            DeviceEligibility placement,
            boolean splits,
            Predicate<SparkPlan> isOpen,
            BiFunction<SparkPlan, AlwaysEvaluatedColumns, SparkPlan> planner) {
        this.placement = placement;
        this.splits = splits;
        this.isOpen = isOpen;
        this.planner = planner;
    }

    /**
     * Returns the plan of an aggregate. Its top may be a projection that is still to be planned.
     *
     * @param keepsOrder whether what follows could rely on the order of a sorting aggregate's output
     */
    SparkPlan plan(SparkPlan aggregate, AlwaysEvaluatedColumns demand, boolean keepsOrder) {
        Aggregation aggregation = new Aggregation(aggregate);
        Optional<String> obstacle = ChainPlanner.obstacle(aggregate);
        if (obstacle.isPresent()) {
            return leave(aggregate, demand, obstacle.get());
        }
        Optional<HostAggregates> split = HostAggregates.of(aggregate);
        if (split.isPresent()) {
            return planInTwo(aggregate, split.get(), demand, keepsOrder);
        }
        Optional<String> resultObstacle = AggregateTranslator.resultObstacle(aggregation)
                .or(() -> Optional.of(Splitter.PUT_OFF)
                        .filter(reason -> !demand.skippable(aggregate).isEmpty()));
        if (resultObstacle.isEmpty() && !aggregation.resultsMayNeedHost()) {
            return fuse(aggregate, aggregate, demand, keepsOrder);
        }
        ProjectExec results = aggregation.withResultsApart();
        HostEvaluation.markStopsEarly(results, HostEvaluation.stopsEarly(aggregate));
        if (!raisesTheSame(aggregate, results, demand)) {
            return resultObstacle.isPresent()
                    ? leave(aggregate, demand, resultObstacle.get())
                    : fuse(aggregate, aggregate, demand, keepsOrder);
        }
        SparkPlan planned = fuse(results.child(), aggregate, demand, keepsOrder);
        return Aggregation.isCandidate(planned) ? planned : Chains.over(results, planned);
    }

    /** Returns the stages of an aggregate's two parts, or else the aggregate itself if either part stays with Spark. */
    private SparkPlan planInTwo(
            SparkPlan aggregate, HostAggregates split, AlwaysEvaluatedColumns demand, boolean keepsOrder) {
        boolean sorts = aggregate instanceof SortAggregateExec;
        SparkPlan input = Chains.below(aggregate);
        if (!demand.below(aggregate).skippable(input).isEmpty()) {
            return leave(aggregate, demand, Splitter.PUT_OFF);
        }
        SparkPlan both = split.over(sorts && Chains.isSortedOnlyFor(aggregate, 0) ? Chains.below(input) : input);
        boolean renames = both instanceof ProjectExec;
        SparkPlan planned = plan(
                renames ? Chains.below(both) : both,
                renames ? AlwaysEvaluatedColumns.ALL : demand,
                keepsOrder && sorts);
        Optional<SparkPlan> refused = Scala.optional(planned.find(node -> node instanceof HostAggregateExec
                || (Aggregation.isCandidate(node)
                        && Chains.below(node) instanceof WebGpuStageExec stage
                        && stage.operators().top() instanceof HostAggregateExec)));
        if (refused.isPresent()) {
            return leave(aggregate, demand, Reasons.of(refused.get()).orElseThrow());
        }
        return renames ? Chains.over(both, planned) : planned;
    }

    /** A projection's generated code shares subexpressions and puts columns off, where an aggregate's may not. */
    private static boolean raisesTheSame(SparkPlan aggregate, ProjectExec results, AlwaysEvaluatedColumns demand) {
        return SparkEvaluationOrder.isWholeStage(aggregate)
                ? SparkEvaluationOrder.sharedFallible(results).isEmpty() && SparkEvaluationOrder.isWholeStage(results)
                : demand.skippable(results).isEmpty();
    }

    /** Returns a stage that ends in {@code fused}, or else {@code original} over its planned child. */
    private SparkPlan fuse(SparkPlan fused, SparkPlan original, AlwaysEvaluatedColumns demand, boolean keepsOrder) {
        SparkPlan input = Chains.below(original);
        boolean dropsSort = original instanceof SortAggregateExec && Chains.isSortedOnlyFor(original, 0);
        List<SparkPlan> operators = operatorsDownFrom(dropsSort ? Chains.over(fused, Chains.below(input)) : fused);
        AlwaysEvaluatedColumns onAggregated = dropsSort ? AlwaysEvaluatedColumns.ALL : demand.below(original);
        while (operators.size() > 1
                && !demandBelow(operators, onAggregated)
                        .skippable(Chains.below(operators.get(0)))
                        .isEmpty()) {
            operators.remove(0);
        }
        operators.replaceAll(
                operator -> Chains.mapBuildSide(operator, side -> planner.apply(side, AlwaysEvaluatedColumns.ALL)));
        SparkPlan child = planner.apply(Chains.below(operators.get(0)), demandBelow(operators, onAggregated));
        Optional<String> objection = placement.objection(operators, child);
        if (objection.isEmpty()) {
            SparkPlan stage = ChainPlanner.build(operators, objection, child);
            return keepsOrder && fused.outputOrdering().nonEmpty()
                    ? new SortAndShufflePlanner(placement).plan(new SortExec(fused.outputOrdering(), false, stage, 0))
                    : stage;
        }
        List<SparkPlan> chain = operators.subList(0, operators.size() - 1);
        SparkPlan below =
                chain.isEmpty() ? child : new ChainPlanner(placement, splits).plan(chain, child, onAggregated);
        return ChainPlanner.build(List.of(original), objection, dropsSort ? Chains.over(input, below) : below);
    }

    /** The aggregate and the operators that fuse with it whole, from the bottom up. */
    private List<SparkPlan> operatorsDownFrom(SparkPlan aggregate) {
        List<SparkPlan> operators = new ArrayList<>(List.of(aggregate));
        SparkPlan next = Chains.below(aggregate);
        while (isOpen.test(next)
                && !OperatorRules.beginsStage(operators.get(0))
                && !OperatorRules.endsStage(next)
                && StageTranslator.obstacle(next).isEmpty()) {
            operators.add(0, next);
            if (!placement.tablesFit(operators)
                    || ChainPlanner.excess(operators).isPresent()) {
                operators.remove(0);
                break;
            }
            next = Chains.below(next);
        }
        return operators;
    }

    private static AlwaysEvaluatedColumns demandBelow(List<SparkPlan> operators, AlwaysEvaluatedColumns onAggregated) {
        AlwaysEvaluatedColumns demand = onAggregated;
        for (int index = operators.size() - 2; index >= 0; index--) {
            demand = demand.below(operators.get(index));
        }
        return demand;
    }

    private SparkPlan leave(SparkPlan aggregate, AlwaysEvaluatedColumns demand, String reason) {
        SparkPlan child = planner.apply(Chains.below(aggregate), demand.below(aggregate));
        return ChainPlanner.build(List.of(aggregate), Optional.of(reason), child);
    }
}
