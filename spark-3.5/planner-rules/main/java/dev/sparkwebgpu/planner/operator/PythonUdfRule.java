package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.planner.translate.ComputedColumns;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;

/** Python UDFs that take Arrow batches. Spark 3.5 would read a stage's batches for them on a second thread, so it keeps them. */
public enum PythonUdfRule implements ProjectingRule {
    INSTANCE;

    @Override
    public boolean matches(SparkPlan operator) {
        return operator instanceof ArrowEvalPythonExec;
    }

    @Override
    public SparkPlan projectionFor(SparkPlan operator) {
        return ComputedColumns.ofAll(Chains.below(operator), List.of()).projection();
    }

    @Override
    public Optional<String> obstacle(SparkPlan operator) {
        return Optional.of("on Spark 3.5, Spark converts the rows around a Python UDF");
    }

    @Override
    public double pricePerRow(SparkPlan operator, RowWidth row) {
        return Prices.AROUND_PYTHON;
    }

    @Override
    public CompiledStage compile(FusedOperators operators) {
        throw new IllegalStateException("no stage holds a Python UDF");
    }
}
