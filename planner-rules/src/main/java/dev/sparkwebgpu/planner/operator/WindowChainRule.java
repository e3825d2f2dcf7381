package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.user.UserKernel.Slot;
import dev.sparkwebgpu.kernels.op.window.WindowPass;
import dev.sparkwebgpu.kernels.op.window.WindowProgram;
import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.planner.translate.WindowChain;
import dev.sparkwebgpu.planner.translate.WindowFrames;
import dev.sparkwebgpu.planner.translate.WindowTranslator;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.replay.ReplayInputExec;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import dev.sparkwebgpu.runtime.window.WindowOperator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;

/** Windows, and the group limits that Spark puts beneath a window whose rank is filtered. */
public enum WindowChainRule implements OperatorRule {
    INSTANCE;

    @Override
    public boolean matches(SparkPlan operator) {
        return WindowChain.isCandidate(operator);
    }

    @Override
    public Slot slot(SparkPlan operator) {
        return Slot.FIRST;
    }

    @Override
    public Optional<String> obstacle(SparkPlan operator) {
        return WindowTranslator.obstacle(operator);
    }

    @Override
    public double pricePerRow(SparkPlan operator, RowWidth row) {
        return Prices.WINDOW_FUNCTION + Prices.MOVING_ROWS.of(row);
    }

    @Override
    public Optional<String> excess(List<SparkPlan> bottomUp) {
        return WindowTranslator.translate(bottomUp, false).excess();
    }

    @Override
    public DeviceProgram program(List<SparkPlan> bottomUp) {
        return new WindowProgram(WindowTranslator.translate(bottomUp, false), WindowPass.OUTPUT);
    }

    /** The operator cuts its batches where a partition of the window ends. */
    @Override
    public boolean readsOnHost(FusedOperators operators) {
        return true;
    }

    @Override
    public CompiledStage compile(FusedOperators operators) {
        WindowChain chain = new WindowChain(operators.bottomUp());
        SparkPlan windows = chain.windows().get(chain.windows().size() - 1);
        List<SortOrder> partitionOrder =
                chain.order().subList(0, chain.partitionKeys().size());
        SparkPlan above = chain.above().isEmpty()
                ? ReplayInputExec.of(windows.output())
                : FusedOperators.of(chain.above()).top();
        return CompiledStages.of(
                operators,
                new WindowOperator.Factory(
                        WindowTranslator.translate(operators.bottomUp(), true),
                        new InterpretedOrdering(
                                Scala.seq(partitionOrder), chain.input().output()),
                        WindowFrames.limitsOf(chain),
                        Replayer.of(windows),
                        Replayer.of(above)),
                List.of());
    }
}
