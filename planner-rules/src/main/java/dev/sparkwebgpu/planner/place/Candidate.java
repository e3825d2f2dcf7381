package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.runtime.node.WebGpuPassExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.execution.BaseLimitExec;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/**
 * An operator as {@link CostBasedPlacement} sees it.
 *
 * @param operator an operator of the plan, or a piece of a partly supported operator
 * @param origins the plan's operators that are placed with this candidate: its own operator, and any sorts that only
 *     Spark needs
 * @param inputs the streamed input first. The list is empty for an exchange that feeds this part of the plan
 */
record Candidate(SparkPlan operator, List<SparkPlan> origins, Optional<String> obstacle, List<Candidate> inputs) {
    static Candidate treeOf(SparkPlan operator) {
        List<SparkPlan> origins = new ArrayList<>(List.of(operator));
        if (FuseStages.isFinished(operator)) {
            return new Candidate(operator, origins, Optional.empty(), List.of());
        }
        Optional<String> pinned = OrderSensitiveOperators.reason(operator);
        if (pinned.isEmpty() && (operator instanceof ProjectExec || operator instanceof FilterExec)) {
            Candidate tree = input(Chains.below(operator));
            for (Piece piece : new Splitter(Set.of()).split(operator)) {
                tree = new Candidate(piece.operator(), origins, piece.obstacle(), List.of(tree));
            }
            return tree;
        }
        Optional<String> obstacle = pinned.or(() -> OperatorRules.obstacle(operator));
        boolean dropsSorts =
                obstacle.isEmpty() && (operator instanceof SortMergeJoinExec || operator instanceof SortAggregateExec);
        List<Candidate> inputs = new ArrayList<>();
        for (SparkPlan child : TableJoin.of(operator)
                .map(join -> List.of(join.streamed(), join.table()))
                .orElseGet(() -> Scala.list(operator.children()))) {
            if (dropsSorts && Chains.isSortedOnlyFor(operator, inputs.size())) {
                origins.add(child);
                inputs.add(input(Chains.below(child)));
            } else {
                inputs.add(input(child));
            }
        }
        return new Candidate(operator, origins, obstacle, inputs);
    }

    private static Candidate input(SparkPlan child) {
        return child instanceof Exchange || child instanceof AQEShuffleReadExec
                ? new Candidate(child, List.of(), Optional.empty(), List.of())
                : treeOf(child);
    }

    IdentityHashMap<SparkPlan, String> obstacles() {
        IdentityHashMap<SparkPlan, String> found = new IdentityHashMap<>();
        inputs.forEach(input -> found.putAll(input.obstacles()));
        obstacle.ifPresent(reason -> found.put(origins.get(0), reason));
        return found;
    }

    boolean canRunOnDevice() {
        return !inputs.isEmpty() && obstacle.isEmpty() && (OperatorRules.hasRule(operator) || passesBatchesOn());
    }

    boolean passesBatchesOn() {
        return operator instanceof UnionExec || operator instanceof CoalesceExec || operator instanceof BaseLimitExec;
    }

    /**
     * Whether the operator is an input that already gives the plugin's batches, such as one of the plugin's shuffles.
     */
    boolean isOurInput() {
        return inputs.isEmpty()
                && (operator instanceof ShuffleExchangeExec
                        ? Reasons.of(operator).isEmpty()
                        : WebGpuPassExec.givesOurBatches(operator));
    }

    /** Whether the operator gives rows before it has read all of its streamed input. */
    boolean streams() {
        return passesBatchesOn() || operator instanceof LimitExec || OperatorRules.streams(operator);
    }

    /** Whether the operator would share a stage with its streamed input, if both ran on the device. */
    boolean fusesWith(Candidate input) {
        boolean inputEndsStage =
                input.inputs.isEmpty() || input.passesBatchesOn() || OperatorRules.endsStage(input.operator);
        return !OperatorRules.beginsStage(operator) && !inputEndsStage;
    }
}
