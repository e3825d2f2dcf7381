package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.planner.cost.Estimates;
import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;

/** The kinds of operator that a stage can hold. */
public final class OperatorRules {
    private static final List<OperatorRule> ALL = List.of(
            SelectRule.INSTANCE,
            JoinRule.INSTANCE,
            AggregationRule.INSTANCE,
            HostAggregateRule.INSTANCE,
            SortRule.INSTANCE,
            ShuffleRule.INSTANCE,
            WindowChainRule.INSTANCE,
            PythonUdfRule.INSTANCE,
            WriteRule.INSTANCE);

    private OperatorRules() {}

    public static Optional<OperatorRule> find(SparkPlan operator) {
        return ALL.stream().filter(rule -> rule.matches(operator)).findFirst();
    }

    public static boolean hasRule(SparkPlan operator) {
        return find(operator).isPresent();
    }

    /** Is empty also for an operator that has no rule. */
    public static Optional<String> obstacle(SparkPlan operator) {
        return find(operator).flatMap(rule -> rule.obstacle(operator));
    }

    /** Whether an operator gives rows for each input row by itself. */
    public static boolean streams(SparkPlan operator) {
        return slot(operator).filter(OperatorRule.Slot.ANYWHERE::equals).isPresent();
    }

    public static boolean beginsStage(SparkPlan operator) {
        return slot(operator).filter(OperatorRule.Slot::beginsStage).isPresent();
    }

    public static boolean endsStage(SparkPlan operator) {
        return slot(operator).filter(OperatorRule.Slot::endsStage).isPresent();
    }

    private static Optional<OperatorRule.Slot> slot(SparkPlan operator) {
        return find(operator).map(rule -> rule.slot(operator));
    }

    public static boolean waitsForAdaptiveExecution(SparkPlan operator) {
        return find(operator)
                .filter(rule -> rule.waitsForAdaptiveExecution(operator))
                .isPresent();
    }

    /** A stage belongs to its last operator if that must be the last, and otherwise to its first. */
    public static OperatorRule ofStage(List<SparkPlan> bottomUp) {
        SparkPlan last = bottomUp.get(bottomUp.size() - 1);
        return find(endsStage(last) ? last : bottomUp.get(0)).orElseThrow();
    }

    /** Returns the stage for some operators, whose build sides have been planned. */
    public static WebGpuStageExec stage(List<SparkPlan> bottomUp, SparkPlan child) {
        return WebGpuStageExec.of(bottomUp, ofStage(bottomUp), child);
    }

    /** What Spark spends in any operator, given how many rows each operator gives. */
    public static double sparksPrice(SparkPlan operator, ToDoubleFunction<SparkPlan> rows, Estimates sizes) {
        RowWidth row = sizes.width(operator instanceof WriteFilesExec write ? write.child() : operator);
        double perRow = find(operator)
                .map(rule -> Prices.ofExpressions(operator, sizes)
                        + rule.pricePerRow(operator, row)
                        + Prices.ofPairs(operator, rows, sizes))
                .orElseGet(() -> Prices.ofRowWithoutRule(operator, sizes));
        return Prices.rowsRead(operator, rows) * perRow;
    }
}
