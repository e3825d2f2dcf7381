package dev.sparkwebgpu.runtime.spark;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkUpgradeException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FunctionTableSubqueryArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeAndComment;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.WholeStageCodegenEvaluatorFactory;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Option;
import scala.Product;

/** Spark 3.5's forms of the parts of plans that Spark 4 has changed. */
public final class PlanApi {
    private PlanApi() {}

    /** Scala 2.12 keeps the names of a case class's fields only in its constructor. */
    static String fieldName(Product node, int field) {
        return Stream.of(node.getClass().getConstructors())
                .filter(constructor -> constructor.getParameterCount() == node.productArity())
                .findFirst()
                .map(constructor -> constructor.getParameters()[field].getName())
                .orElse("");
    }

    public static Expression subquery(NamedExpression aggregate, LogicalPlan rows) {
        return new ScalarSubquery(
                new Aggregate(Scala.seq(List.of()), Scala.seq(List.of(aggregate)), rows),
                Scala.seq(List.of()),
                NamedExpression.newExprId(),
                Scala.seq(List.of()),
                Option.empty(),
                Option.empty());
    }

    public static WholeStageCodegenEvaluatorFactory evaluators(
            CodeAndComment code, SQLMetric time, Object[] references) {
        return new WholeStageCodegenEvaluatorFactory(code, time, references);
    }

    public static boolean belongsToStream(FileSourceScanExec scan) {
        return scan.logicalLink().exists(LogicalPlan::isStreaming);
    }

    public static boolean repartitions(FunctionTableSubqueryArgumentExpression table) {
        return false;
    }

    /** The scan names the file only if the failure comes before the first row. */
    public static Throwable readFailure(String path, Exception failure, boolean isFirstRow) {
        if (!isFirstRow || failure instanceof SparkUpgradeException) {
            return failure;
        }
        return failure.getCause() instanceof SparkUpgradeException upgrade
                ? upgrade
                : QueryExecutionErrors.cannotReadFilesError(failure, path);
    }
}
