package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.aggregate.AggregatePlan;
import dev.sparkwebgpu.kernels.op.aggregate.AggregateProgram;
import dev.sparkwebgpu.kernels.op.user.UserKernel.Slot;
import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.planner.translate.AggregateTranslator;
import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.planner.translate.GroupStates;
import dev.sparkwebgpu.planner.translate.HostAggregates;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.runtime.aggregate.AggregateOperator;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.replay.ReplayInputExec;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.shuffle.RowChecksums;
import dev.sparkwebgpu.runtime.spark.BackgroundPreparation;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/** Spark's three aggregate operators, in any mode. */
public enum AggregationRule implements OperatorRule {
    INSTANCE;

    @Override
    public boolean matches(SparkPlan operator) {
        return Aggregation.isCandidate(operator);
    }

    @Override
    public Slot slot(SparkPlan operator) {
        return Slot.LAST;
    }

    @Override
    public Optional<String> obstacle(SparkPlan operator) {
        return AggregateTranslator.obstacle(new Aggregation(operator));
    }

    @Override
    public double pricePerRow(SparkPlan operator, RowWidth row) {
        BaseAggregateExec aggregate = (BaseAggregateExec) operator;
        int keys = aggregate.groupingExpressions().size();
        boolean merges =
                keys > 0 && aggregate.requiredChildDistributionExpressions().isDefined();
        return Prices.FINDING_A_GROUP * keys + (merges ? Prices.MERGING_A_GROUP : 0);
    }

    @Override
    public boolean waitsForAdaptiveExecution(SparkPlan operator) {
        return !new Aggregation(operator).isPartial()
                || HostAggregates.of(operator).isPresent();
    }

    @Override
    public Optional<String> excess(List<SparkPlan> bottomUp) {
        if (HostAggregates.of(bottomUp.get(bottomUp.size() - 1)).isPresent()) {
            // Its two parts are measured when they are planned.
            return Optional.empty();
        }
        return AggregateTranslator.translate(bottomUp, StageTranslator.beneath(bottomUp, false))
                .excess();
    }

    @Override
    public DeviceProgram program(List<SparkPlan> bottomUp) {
        return AggregateProgram.overRows(
                AggregateTranslator.translate(bottomUp, StageTranslator.beneath(bottomUp, false)));
    }

    @Override
    public CompiledStage compile(FusedOperators operators) {
        SparkPlan top = operators.top();
        SparkPlan beneath = top.children().head();
        Aggregation aggregation = new Aggregation(top);
        SparkPlan alone = top.withNewChildren(Scala.seq(List.of(ReplayInputExec.of(beneath.output()))));
        List<Attribute> buffers = aggregation.bufferColumns();
        Supplier<Replayer> ofBeneath = BackgroundPreparation.start(() -> Replayer.of(beneath));
        Supplier<Replayer> ofAggregate = BackgroundPreparation.start(() -> Replayer.of(Chains.withSorts(alone)));
        Supplier<Replayer> ofMerger = BackgroundPreparation.start(
                () -> Replayer.of(aggregation.merger(ReplayInputExec.of(Scala.seq(buffers)))));
        Supplier<Replayer> ofSortingMerger = aggregation.mostHashedKeys() == 0
                ? ofMerger
                : BackgroundPreparation.start(
                        () -> Replayer.of(aggregation.sortingMerger(ReplayInputExec.of(Scala.seq(buffers)))));
        GroupStates states = GroupStates.of(aggregation);
        StageTranslator stage = StageTranslator.beneath(operators.bottomUp(), true);
        AggregatePlan plan = AggregateTranslator.translate(operators.bottomUp(), stage);
        // Where a task flushes depends on its memory and its batches, so a retry would have other checksums.
        boolean mayFlush = aggregation.isPartial()
                && plan.mergesExactlyAsBuffers()
                && !RowChecksums.of(top.conf()).retriesOnMismatch();
        return CompiledStages.of(
                operators,
                new AggregateOperator.Factory(
                        plan,
                        AggregateTranslator.finish(aggregation, true).orElse(null),
                        aggregation.givesBuffers() ? states.serializedLists() : Map.of(),
                        mayFlush,
                        aggregation.mostHashedKeys(),
                        Chains.typesOf(Scala.seq(states.columns())),
                        states.toBuffers(),
                        ofBeneath.get(),
                        ofAggregate.get(),
                        ofMerger.get(),
                        ofSortingMerger.get(),
                        aggregation.rowToBuffer()),
                stage.hostExpressions());
    }
}
