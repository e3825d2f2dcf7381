package dev.sparkwebgpu.runtime.spark;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FunctionTableSubqueryArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeAndComment;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.WholeStageCodegenEvaluatorFactory;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Option;
import scala.Product;
import scala.util.Right;

/** The parts of Spark's plans that Spark 3.5 spells in another way. The build for 3.5 has its own version of this class. */
public final class PlanApi {
    private PlanApi() {}

    static String fieldName(Product node, int field) {
        return node.productElementName(field);
    }

    /** A subquery for one aggregate of all the rows of a plan. */
    public static Expression subquery(NamedExpression aggregate, LogicalPlan rows) {
        return new ScalarSubquery(
                new Aggregate(Scala.seq(List.of()), Scala.seq(List.of(aggregate)), rows, Option.empty()),
                Scala.seq(List.of()),
                NamedExpression.newExprId(),
                Scala.seq(List.of()),
                Option.empty(),
                Option.empty(),
                Option.empty());
    }

    public static WholeStageCodegenEvaluatorFactory evaluators(
            CodeAndComment code, SQLMetric time, Object[] references) {
        return new WholeStageCodegenEvaluatorFactory(Right.apply(code), time, references);
    }

    public static boolean belongsToStream(FileSourceScanExec scan) {
        return scan.getStream().isDefined();
    }

    public static boolean repartitions(FunctionTableSubqueryArgumentExpression table) {
        return table.hasRepartitioning();
    }

    /**
     * What Spark's scan throws when its parser fails.
     *
     * @param isFirstRow whether the parser was to give the first row of its split
     */
    public static Throwable readFailure(String path, Exception failure, boolean isFirstRow) {
        return FileDataSourceV2.attachFilePath(() -> path, failure);
    }
}
