package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.sort.SortProgram;
import dev.sparkwebgpu.kernels.op.user.UserKernel.Slot;
import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.planner.translate.SortTranslator;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.node.SortRowsExec;
import dev.sparkwebgpu.runtime.replay.ReplayInputExec;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.sort.SortOperator;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import scala.collection.immutable.Seq;

/** Sorts of each partition, with or without a limit. Inside a stage they are a {@link SortRowsExec}. */
public enum SortRule implements OperatorRule {
    INSTANCE;

    @Override
    public boolean matches(SparkPlan operator) {
        return operator instanceof SortExec
                || operator instanceof TakeOrderedAndProjectExec
                || (operator instanceof SortRowsExec sort && !sort.isForShuffle());
    }

    @Override
    public Slot slot(SparkPlan operator) {
        return Slot.LAST;
    }

    @Override
    public Optional<String> obstacle(SparkPlan operator) {
        return SortTranslator.obstacle(operator.outputOrdering());
    }

    @Override
    public double pricePerRow(SparkPlan operator, RowWidth row) {
        return (operator instanceof SortExec ? Prices.SORTING : 0) + Prices.MOVING_ROWS.of(row);
    }

    @Override
    public Optional<String> excess(List<SparkPlan> bottomUp) {
        return SortTranslator.translate(bottomUp, StageTranslator.beneath(bottomUp, false))
                .rows()
                .excess();
    }

    @Override
    public DeviceProgram program(List<SparkPlan> bottomUp) {
        return new SortProgram(SortTranslator.translate(bottomUp, StageTranslator.beneath(bottomUp, false)));
    }

    @Override
    public CompiledStage compile(FusedOperators operators) {
        SortRowsExec sort = (SortRowsExec) operators.top();
        SparkPlan rows = Chains.below(sort);
        SparkPlan input = ReplayInputExec.of(rows.output());
        Seq<NamedExpression> output = Scala.seq(Scala.list(sort.output()));
        SparkPlan sparksSort = sort.limit() == SortPlan.NO_LIMIT
                ? new SortExec(sort.order(), false, input, 0)
                : new TakeOrderedAndProjectExec(sort.limit(), sort.order(), output, input, 0);
        StageTranslator stage = StageTranslator.beneath(operators.bottomUp(), true);
        SortPlan plan = SortTranslator.translate(operators.bottomUp(), stage);
        return CompiledStages.of(
                operators,
                new SortOperator.Factory(
                        plan,
                        sort.groups().orElse(null),
                        new InterpretedOrdering(sort.order(), rows.output()),
                        Replayer.of(rows),
                        Replayer.of(sparksSort)),
                stage.hostExpressions());
    }
}
