package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.Scala;
import dev.sparkwebgpu.planner.exec.WebGpuStageExec;
import dev.sparkwebgpu.planner.table.TableCallExec;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Fuses stages before Spark adds conversions between rows and columns, then takes out those that feed our nodes. */
public final class StageRules extends ColumnarRule {
    private final SparkSession session;

    public StageRules(SparkSession session) {
        this.session = session;
    }

    @Override
    public Rule<SparkPlan> preColumnarTransitions() {
        return FuseStages.last(session);
    }

    @Override
    public Rule<SparkPlan> postColumnarTransitions() {
        return new Rule<>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                return plan.transformUp(Scala.everywhere(StageRules::withoutConversion));
            }
        };
    }

    private static SparkPlan withoutConversion(SparkPlan plan) {
        if (plan instanceof WebGpuStageExec || plan instanceof TableCallExec) {
            SparkPlan child = plan.children().head();
            if (child instanceof RowToColumnarExec || child instanceof ColumnarToRowExec) {
                return plan.withNewChildren(child.children());
            }
        }
        return plan;
    }
}
