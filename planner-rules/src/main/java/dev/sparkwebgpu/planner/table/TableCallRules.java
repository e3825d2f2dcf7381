package dev.sparkwebgpu.planner.table;

import dev.sparkwebgpu.planner.Scala;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Takes out the conversion to rows under a table function, which reads column vectors faster. */
final class TableCallRules extends ColumnarRule {
    @Override
    public Rule<SparkPlan> postColumnarTransitions() {
        return new Rule<>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                return plan.transformUp(Scala.everywhere(TableCallRules::withoutConversion));
            }
        };
    }

    private static SparkPlan withoutConversion(SparkPlan plan) {
        return plan instanceof TableCallExec call && call.child instanceof ColumnarToRowExec conversion
                ? call.withNewChildren(conversion.children())
                : plan;
    }
}
