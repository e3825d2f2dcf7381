package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.runtime.spark.Chains;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.execution.SparkPlan;

/** Fuses the longest runs of one chain of filters, projections and fan-outs. */
final class ChainPlanner {
    private final DeviceEligibility placement;
    private final boolean splits;
    private final Set<ExprId> putOff = new HashSet<>();

    /** @param splits whether a stage may take a part of an operator */
    ChainPlanner(DeviceEligibility placement, boolean splits) {
        this.placement = placement;
        this.splits = splits;
    }

    /** The pieces from {@code first} up to {@code end}: a stage, or else operators that stay for this reason. */
    private record Run(int first, int end, Optional<String> obstacle) {}

    /** Returns the plan of these operators, from the bottom up, over a child that has been planned. */
    SparkPlan plan(List<SparkPlan> operators, SparkPlan child, AlwaysEvaluatedColumns demand) {
        Splitter splitter = new Splitter(putOff);
        List<Piece> pieces = new ArrayList<>();
        List<Integer> origins = new ArrayList<>();
        SparkPlan below = child;
        for (int index = 0; index < operators.size(); index++) {
            SparkPlan operator = Chains.over(operators.get(index), below);
            pieces.addAll(splits ? splitter.split(operator) : List.of(splitter.whole(operator)));
            origins.addAll(Collections.nCopies(pieces.size() - origins.size(), index));
            below = pieces.get(pieces.size() - 1).operator();
        }
        List<SparkPlan> parts = pieces.stream().map(Piece::operator).toList();
        List<AlwaysEvaluatedColumns> demands = new ArrayList<>(List.of(demand));
        for (int index = parts.size() - 1; index >= 0; index--) {
            demands.add(0, demands.get(0).below(parts.get(index)));
        }
        List<Run> runs = new ArrayList<>();
        SparkPlan planned = child;
        for (int first = 0;
                first < parts.size();
                first = runs.get(runs.size() - 1).end()) {
            Run run = runFrom(first, pieces, demands.get(first), planned);
            if (run.obstacle().isEmpty()) {
                Set<ExprId> skippable = demands.get(run.end()).skippable(parts.get(run.end() - 1));
                if (putOff.addAll(skippable)) {
                    return plan(operators, child, demand);
                }
                run = skippable.isEmpty() ? run : new Run(first, run.end(), Optional.of(Splitter.PUT_OFF));
            }
            runs.add(run);
            planned = buildRun(parts.subList(first, run.end()), run.obstacle(), planned);
        }
        if (runs.stream().anyMatch(run -> run.obstacle().isEmpty())) {
            return planned;
        }
        return leaveWhole(operators, child, pieces, origins, runs);
    }

    private static SparkPlan buildRun(List<SparkPlan> operators, Optional<String> obstacle, SparkPlan child) {
        return obstacle.isPresent()
                ? build(operators, obstacle, child)
                : WindowPlanner.withStageBeneath(operators, child).orElseGet(() -> build(operators, obstacle, child));
    }

    /** With no stage among them, the operators are better not split. */
    private static SparkPlan leaveWhole(
            List<SparkPlan> operators, SparkPlan child, List<Piece> pieces, List<Integer> origins, List<Run> runs) {
        Map<Integer, String> reasons = new HashMap<>();
        for (Run run : runs) {
            for (int index = run.first(); index < run.end(); index++) {
                reasons.putIfAbsent(origins.get(index), run.obstacle().orElseThrow());
                int origin = origins.get(index);
                pieces.get(index).obstacle().ifPresent(reason -> reasons.put(origin, reason));
            }
        }
        SparkPlan planned = child;
        for (int index = 0; index < operators.size(); index++) {
            planned = build(List.of(operators.get(index)), Optional.ofNullable(reasons.get(index)), planned);
        }
        return planned;
    }

    private Run runFrom(int first, List<Piece> pieces, AlwaysEvaluatedColumns demandOnChild, SparkPlan child) {
        Piece start = pieces.get(first);
        Optional<String> obstacle = start.obstacle().or(() -> excess(List.of(start.operator())));
        if (obstacle.isEmpty()
                && !demandOnChild.skippable(Chains.below(start.operator())).isEmpty()) {
            obstacle = Optional.of(Splitter.PUT_OFF);
        }
        if (obstacle.isPresent()) {
            return new Run(first, first + 1, obstacle);
        }
        List<SparkPlan> fused = new ArrayList<>(List.of(start.operator()));
        for (Piece next : pieces.subList(first + 1, pieces.size())) {
            fused.add(next.operator());
            if (next.obstacle().isPresent()
                    || OperatorRules.endsStage(start.operator())
                    || !placement.tablesFit(fused)
                    || excess(fused).isPresent()) {
                fused.remove(fused.size() - 1);
                break;
            }
        }
        return new Run(first, first + fused.size(), placement.objection(fused, child));
    }

    /** Says which limit these operators would exceed as one stage. */
    static Optional<String> excess(List<SparkPlan> operators) {
        return OperatorRules.ofStage(operators)
                .excess(operators)
                .map(excess -> "it is too large for a kernel: " + excess);
    }

    /** Says why an operator cannot be a stage even by itself. */
    static Optional<String> obstacle(SparkPlan operator) {
        return OperatorRules.obstacle(operator).or(() -> excess(List.of(operator)));
    }

    /** Makes a stage of one operator over its planned child, or leaves the operator to Spark with a reason. */
    static SparkPlan alone(SparkPlan operator, DeviceEligibility placement) {
        return build(List.of(operator), refusalAlone(operator, placement), Chains.below(operator));
    }

    /** Says why an operator over its planned child cannot be a stage by itself, or is better not. */
    static Optional<String> refusalAlone(SparkPlan operator, DeviceEligibility placement) {
        return obstacle(operator).or(() -> placement.objection(List.of(operator), Chains.below(operator)));
    }

    static SparkPlan build(List<SparkPlan> operators, Optional<String> obstacle, SparkPlan child) {
        if (obstacle.isEmpty()) {
            SparkPlan stage = OperatorRules.stage(operators, child);
            // Adaptive execution finds its place in the logical plan through the tags.
            stage.copyTagsFrom(operators.get(operators.size() - 1));
            return stage;
        }
        SparkPlan planned = child;
        for (SparkPlan operator : operators) {
            planned = Reasons.leave(Chains.over(operator, planned), obstacle.get());
        }
        return planned;
    }
}
