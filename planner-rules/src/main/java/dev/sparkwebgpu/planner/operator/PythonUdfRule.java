package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.planner.translate.Blockers;
import dev.sparkwebgpu.planner.translate.ComputedColumns;
import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.python.PythonCalls;
import dev.sparkwebgpu.runtime.python.PythonUdfOperator;
import dev.sparkwebgpu.runtime.python.PythonWorker;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.PythonVersions;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import java.util.Optional;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;
import org.apache.spark.sql.internal.SQLConf;

/** Python UDFs that take Arrow batches.  */
public enum PythonUdfRule implements ProjectingRule {
    INSTANCE;

    private static final String PIPELINED = "spark.python.udf.pipelined.enabled";

    @Override
    public boolean matches(SparkPlan operator) {
        return operator instanceof ArrowEvalPythonExec;
    }

    @Override
    public SparkPlan projectionFor(SparkPlan operator) {
        return argumentsOf((ArrowEvalPythonExec) operator).projection();
    }

    @Override
    public Optional<String> obstacle(SparkPlan operator) {
        ArrowEvalPythonExec udfs = (ArrowEvalPythonExec) operator;
        if (udfs.conf().arrowUseLargeVarTypes()) {
            return Optional.of(SQLConf.ARROW_EXECUTION_USE_LARGE_VAR_TYPES().key() + " is set");
        }
        // Spark would then read the stage's batches on a second thread.
        if (SparkEnv.get().conf().getBoolean(PIPELINED, false)) {
            return Optional.of(PIPELINED + " is set");
        }
        if (!PythonVersions.knowsRunner(udfs)) {
            return Optional.of("this build of Spark calls Python in a way of its own");
        }
        return Blockers.all(PythonCalls.argumentsOf(udfs).stream()
                .map(argument -> !SparkTypes.isArrow(argument.dataType())
                        ? Optional.of("an argument: the type "
                                + argument.dataType().catalogString() + " is not supported here")
                        : HostEvaluation.obstacle(operator, argument)));
    }

    @Override
    public double pricePerRow(SparkPlan operator, RowWidth row) {
        return Prices.AROUND_PYTHON;
    }

    @Override
    public CompiledStage compile(FusedOperators operators) {
        ArrowEvalPythonExec udfs = (ArrowEvalPythonExec) operators.top();
        ComputedColumns arguments = argumentsOf(udfs);
        CompiledStage select = SelectRule.INSTANCE.compile(new FusedOperators(arguments.projection()));
        int batchRows = udfs.conf().arrowMaxRecordsPerBatch();
        return new CompiledStage(
                select.input(),
                new PythonUdfOperator.Factory(
                        select.operator(),
                        Chains.typesOf(arguments.projection()),
                        udfs.child().output().size(),
                        arguments.ordinals(),
                        batchRows > 0 ? batchRows : Integer.MAX_VALUE,
                        udfs.conf().arrowMaxBytesPerBatch(),
                        PythonWorker.of(udfs)),
                select.hostExpressions());
    }

    private static ComputedColumns argumentsOf(ArrowEvalPythonExec udfs) {
        return ComputedColumns.ofAll(udfs.child(), PythonCalls.argumentsOf(udfs));
    }
}
