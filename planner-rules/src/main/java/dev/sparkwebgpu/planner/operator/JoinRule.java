package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.user.UserKernel.Slot;
import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.planner.translate.JoinTranslator;
import dev.sparkwebgpu.runtime.join.FullJoinOperator;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/** Joins. A join is one more step of a select program. The planner turns a sort-merge join into a hash join first. */
public enum JoinRule implements OperatorRule {
    INSTANCE;

    @Override
    public boolean matches(SparkPlan operator) {
        return TableJoin.of(operator).isPresent() || operator instanceof SortMergeJoinExec;
    }

    /** A shuffled join's input may have to be split by its keys, and a full outer join runs as two joins. */
    @Override
    public Slot slot(SparkPlan operator) {
        if (TableJoin.readsBroadcast(operator)) {
            return Slot.ANYWHERE;
        }
        return isFullOuter(operator) ? Slot.ALONE : Slot.FIRST;
    }

    private static boolean isFullOuter(SparkPlan operator) {
        return operator instanceof BaseJoinExec join && join.joinType() instanceof FullOuter$;
    }

    @Override
    public Optional<String> obstacle(SparkPlan operator) {
        return JoinTranslator.obstacle((BaseJoinExec) operator);
    }

    @Override
    public double pricePerRow(SparkPlan operator, RowWidth row) {
        return Prices.ofJoining(row);
    }

    @Override
    public Optional<String> excess(List<SparkPlan> bottomUp) {
        return SelectRule.INSTANCE.excess(bottomUp);
    }

    @Override
    public DeviceProgram program(List<SparkPlan> bottomUp) {
        return SelectRule.INSTANCE.program(bottomUp);
    }

    @Override
    public boolean readsOnHost(FusedOperators operators) {
        return isFullOuter(operators.top());
    }

    @Override
    public CompiledStage compile(FusedOperators operators) {
        return isFullOuter(operators.top()) ? compileFullOuter(operators) : SelectRule.INSTANCE.compile(operators);
    }

    private static CompiledStage compileFullOuter(FusedOperators operators) {
        ShuffledHashJoinExec join = (ShuffledHashJoinExec) operators.top();
        SparkPlan leftOuter = Scala.copy(join, Map.of("joinType", LeftOuter$.MODULE$));
        SparkPlan anti = new ShuffledHashJoinExec(
                join.rightKeys(),
                join.leftKeys(),
                LeftAnti$.MODULE$,
                BuildRight$.MODULE$,
                join.condition(),
                join.right(),
                join.left(),
                false);
        List<NamedExpression> columns = new ArrayList<>();
        for (Attribute column : Scala.list(join.left().output())) {
            columns.add(Chains.alias(new Literal(null, column.dataType()), column.name(), NamedExpression.newExprId()));
        }
        columns.addAll(Scala.list(join.right().output()));
        return CompiledStages.of(
                operators,
                new FullJoinOperator.Factory(
                        SelectRule.INSTANCE.compile(FusedOperators.of(List.of(leftOuter))),
                        SelectRule.INSTANCE.compile(
                                FusedOperators.of(List.of(anti, new ProjectExec(Scala.seq(columns), anti)))),
                        Replayer.of(join)),
                List.of());
    }
}
