package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.kernels.op.user.UserKernel.Slot;
import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.select.SelectOperator;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Filters, projections, and the operators that make several rows of one. */
public enum SelectRule implements OperatorRule {
    INSTANCE;

    @Override
    public boolean matches(SparkPlan operator) {
        return StageTranslator.isRowByRow(operator);
    }

    @Override
    public Slot slot(SparkPlan operator) {
        return Slot.ANYWHERE;
    }

    @Override
    public Optional<String> obstacle(SparkPlan operator) {
        return StageTranslator.obstacle(operator);
    }

    @Override
    public double pricePerRow(SparkPlan operator, RowWidth row) {
        return operator instanceof GenerateExec ? Prices.MOVING_ROWS.of(row) : 0;
    }

    @Override
    public boolean waitsForAdaptiveExecution(SparkPlan operator) {
        return false;
    }

    @Override
    public Optional<String> excess(List<SparkPlan> bottomUp) {
        return plan(bottomUp).excess();
    }

    @Override
    public DeviceProgram program(List<SparkPlan> bottomUp) {
        return SelectProgram.of(plan(bottomUp));
    }

    private static SelectPlan plan(List<SparkPlan> bottomUp) {
        return StageTranslator.beneath(bottomUp, false).translate(bottomUp);
    }

    @Override
    public CompiledStage compile(FusedOperators operators) {
        StageTranslator stage = StageTranslator.beneath(operators.bottomUp(), true);
        SelectPlan plan = stage.translate(operators.bottomUp());
        return CompiledStages.of(
                operators, new SelectOperator.Factory(plan, Replayer.of(operators.top())), stage.hostExpressions());
    }
}
