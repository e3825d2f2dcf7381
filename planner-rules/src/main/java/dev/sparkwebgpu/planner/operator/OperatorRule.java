package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.node.StageCompiler;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * All that the planner knows about one kind of Spark operator. A rule is an enum constant, listed in
 * {@link OperatorRules}. The methods that take a whole stage are called on the rule that {@link OperatorRules#ofStage}
 * picks for it.
 */
public interface OperatorRule extends StageCompiler {
    /** Where an operator can stand in a stage. Rows flow from the first operator to the last. */
    enum Slot {
        /** It gives rows for each input row by itself, so other operators fuse on both sides. */
        ANYWHERE,
        FIRST,
        LAST,
        ALONE;

        public boolean beginsStage() {
            return this == FIRST || this == ALONE;
        }

        public boolean endsStage() {
            return this == LAST || this == ALONE;
        }
    }

    /** Decides by the operator's class alone. */
    boolean matches(SparkPlan operator);

    Slot slot(SparkPlan operator);

    /** Says why the operator cannot be translated, in words for the user. */
    Optional<String> obstacle(SparkPlan operator);

    /** Spark's nanoseconds for each input row, besides those for the operator's expressions. */
    double pricePerRow(SparkPlan operator, RowWidth row);

    /** Adaptive execution finds some operators by their class, so those must not vanish into a stage before it has run. */
    default boolean waitsForAdaptiveExecution(SparkPlan operator) {
        return true;
    }

    /** Says which limit of a kernel a stage would exceed. */
    Optional<String> excess(List<SparkPlan> bottomUp);

    /** The stage's program with no subquery results in it, for checking a device's capabilities and for EXPLAIN. */
    DeviceProgram program(List<SparkPlan> bottomUp);

    @Override
    default boolean readsOnHost(FusedOperators operators) {
        return false;
    }

    @Override
    default StageCompiler ofSelect() {
        return SelectRule.INSTANCE;
    }
}
