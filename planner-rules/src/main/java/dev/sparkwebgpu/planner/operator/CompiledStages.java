package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.planner.translate.JoinSide;
import dev.sparkwebgpu.planner.translate.JoinTranslator;
import dev.sparkwebgpu.planner.translate.RangeCondition;
import dev.sparkwebgpu.runtime.join.JoinedChildren;
import dev.sparkwebgpu.runtime.join.TableSource;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.replay.LazilyDeserialized;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import dev.sparkwebgpu.runtime.task.HostExpression;
import dev.sparkwebgpu.runtime.task.Operator;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;

/** Pairs a stage's operator with its input, which has a table for each join in the stage. */
final class CompiledStages {
    private CompiledStages() {}

    static CompiledStage of(FusedOperators operators, Operator.Factory operator, List<HostExpression> onHost) {
        List<DataType> types = Chains.typesOf(Chains.below(operators.bottomUp().get(0)));
        List<TableSource> tables =
                operators.joins().stream().map(CompiledStages::tableOf).toList();
        return new CompiledStage(
                tables.isEmpty() ? new CompiledStage.OnlyChild(types) : new JoinedChildren(types, tables),
                operator,
                onHost);
    }

    private static TableSource tableOf(TableJoin join) {
        SparkPlan table = join.table();
        if (join.isBroadcast()) {
            JoinSide side = JoinSide.tableOf(join);
            return new TableSource.Shared(
                    Chains.typesOf(Scala.seq(side.output())),
                    JoinTranslator.index(join),
                    table.executeBroadcast(),
                    new LazilyDeserialized<>(side.boundKeyColumns()),
                    !join.hasKeys() && join.operator().condition().isDefined(),
                    RangeCondition.of(join).map(range -> range.over(table)).orElse(null));
        }
        return new TableSource.Shuffled(
                Chains.typesOf(table),
                JoinTranslator.index(join),
                JoinTranslator.keysOver(Scala.list(table.output()), join.tableKeys()),
                JoinTranslator.keysOver(Scala.list(join.streamed().output()), join.streamedKeys()));
    }
}
