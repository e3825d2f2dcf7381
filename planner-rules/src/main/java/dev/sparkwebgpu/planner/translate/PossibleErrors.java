package dev.sparkwebgpu.planner.translate;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ExplodeBase;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.OffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.RankLike;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.RowNumberLike;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/** Proves that operators raise no error. A rewrite that has Spark's operators see more rows, or fewer, needs that. */
public final class PossibleErrors {
    // These fail only where one of their children does.
    private static final List<Class<?>> WRAPPERS = List.of(
            Alias.class,
            SortOrder.class,
            AggregateExpression.class,
            WindowExpression.class,
            WindowSpecDefinition.class,
            SpecialFrameBoundary.class,
            RowNumberLike.class,
            RankLike.class,
            OffsetWindowFunction.class,
            ExplodeBase.class,
            Count.class,
            Min.class,
            Max.class,
            First.class,
            Last.class,
            CentralMomentAgg.class,
            Sum.class,
            Average.class);

    private PossibleErrors() {}

    /** Whether an operator may fail at any point between its shuffles and itself. */
    public static boolean withinStage(SparkPlan operator) {
        return !endsStage(operator)
                && (ofOperator(operator) || operator.children().exists(PossibleErrors::withinStage));
    }

    /** Whether it may fail after its first row, so that a reader that stops early can miss the error. */
    public static boolean afterFirstRow(SparkPlan operator) {
        if (endsStage(operator) || operator instanceof SortExec) {
            return false;
        }
        if (operator instanceof HashAggregateExec || operator instanceof ObjectHashAggregateExec) {
            return ofOperator(operator);
        }
        return ofOperator(operator) || operator.children().exists(PossibleErrors::afterFirstRow);
    }

    private static boolean endsStage(SparkPlan operator) {
        return operator instanceof Exchange
                || operator instanceof QueryStageExec
                || operator instanceof ReusedExchangeExec
                || operator instanceof InMemoryTableScanExec
                || operator instanceof RangeExec
                || operator instanceof LocalTableScanExec;
    }

    /** Any operator that is not listed here may fail, as a scan may on a corrupt file. */
    private static boolean ofOperator(SparkPlan operator) {
        boolean onlyEvaluates = operator instanceof ProjectExec
                || operator instanceof FilterExec
                || operator instanceof SortExec
                || operator instanceof ExpandExec
                || operator instanceof GenerateExec
                || operator instanceof UnionExec
                || operator instanceof AQEShuffleReadExec
                || operator instanceof BaseJoinExec
                || Aggregation.isCandidate(operator)
                || WindowChain.isCandidate(operator);
        return !onlyEvaluates || operator.expressions().exists(PossibleErrors::ofExpression);
    }

    private static boolean ofExpression(Expression expression) {
        if (expression instanceof SpecifiedWindowFrame frame) {
            // The bound of a range is a sum.
            return !(frame.frameType() instanceof RowFrame$)
                    && !frame.children().forall(SpecialFrameBoundary.class::isInstance);
        }
        return WRAPPERS.stream().anyMatch(kind -> kind.isInstance(expression))
                ? mayOverflow(expression) || expression.children().exists(PossibleErrors::ofExpression)
                : Translator.mayFail(expression);
    }

    /**
     * Whether a call is a sum or an average that may overflow, to an error or a null. That can happen on the way to a
     * total that fits, so the outcome depends on the order of the rows and on their partitions.
     */
    public static boolean mayOverflow(Expression call) {
        return (call instanceof Sum || call instanceof Average) && Sums.mayOverflow((DeclarativeAggregate) call);
    }
}
