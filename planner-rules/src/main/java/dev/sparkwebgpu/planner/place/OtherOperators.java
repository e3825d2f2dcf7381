package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.translate.LineScans;
import dev.sparkwebgpu.runtime.node.ScanFormats;
import dev.sparkwebgpu.runtime.node.WebGpuBroadcastExec;
import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import dev.sparkwebgpu.runtime.spark.JavaPlan;
import dev.sparkwebgpu.runtime.text.LinesFormat;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.BaseSubqueryExec;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.RowToColumnarTransition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.V2TableWriteExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.python.EvalPythonExec;

/** The reasons for the operators that no stage can hold. */
final class OtherOperators {
    // Nodes that only arrange or hand on the work of others.
    private static final List<Class<?>> PLUMBING = List.of(
            JavaPlan.class,
            WebGpuExchangeExec.class,
            WebGpuBroadcastExec.class,
            AdaptiveSparkPlanExec.class,
            QueryStageExec.class,
            AQEShuffleReadExec.class,
            ReusedExchangeExec.class,
            BaseSubqueryExec.class,
            WholeStageCodegenExec.class,
            InputAdapter.class,
            ColumnarToRowTransition.class,
            RowToColumnarTransition.class,
            UnionExec.class,
            CoalesceExec.class,
            LimitExec.class,
            DataWritingCommandExec.class,
            CommandResultExec.class);

    private OtherOperators() {}

    /** Empty for an operator that has a rule, and for one that does no work of its own. */
    static Optional<String> reason(SparkPlan operator) {
        if (OperatorRules.hasRule(operator)
                || LinesFormat.of(operator).isPresent()
                || PLUMBING.stream().anyMatch(kind -> kind.isInstance(operator))) {
            return Optional.empty();
        }
        return Optional.of(describe(operator));
    }

    private static String describe(SparkPlan operator) {
        if (ScanFormats.decodeOnDevice(operator)) {
            return "no stage reads it, so Spark decodes it";
        }
        if (LineScans.isCandidate(operator)) {
            return LineScanPlanner.reason((FileSourceScanExec) operator);
        }
        if (operator instanceof FileSourceScanExec scan) {
            return scan.relation().fileFormat() instanceof ParquetFileFormat
                    ? "the GPU cannot decode its columns, or read with its options"
                    : "reading " + scan.relation().fileFormat() + " is not supported";
        }
        if (operator.children().isEmpty()) {
            return "Spark makes the rows of this source";
        }

        if (operator instanceof EvalPythonExec) {
            return "a Python UDF takes rows unless it uses Arrow, as with udf(f, useArrow=True) or pandas_udf";
        }
        if (operator instanceof BroadcastExchangeExec exchange) {
            return PackedBroadcasts.obstacle(exchange).orElse("its input is rows, or has arrays, maps or structs");
        }
        return operator instanceof V2TableWriteExec
                ? "a V2 source does its own writing"
                : operator.nodeName().strip() + " is not supported";
    }
}
