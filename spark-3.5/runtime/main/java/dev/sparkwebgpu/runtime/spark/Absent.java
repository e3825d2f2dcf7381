package dev.sparkwebgpu.runtime.spark;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Stands for the classes that came with Spark 4. None has an instance, so the rules for them never apply. */
public final class Absent {
    private Absent() {}

    public abstract static class DayName extends Expression {}

    public abstract static class MonthName extends Expression {}

    public abstract static class KnownNotContainsNull extends Expression {}

    public abstract static class ListAgg extends AggregateFunction {
        public abstract Expression child();

        public abstract Expression delimiter();

        public abstract Seq<SortOrder> orderExpressions();

        public abstract boolean needSaveOrderValue();
    }

    /** Spark 3.5 lets nothing add to {@code EXPLAIN}. */
    public interface ExtendedExplainGenerator {
        String title();

        String generateExtendedInfo(SparkPlan plan);
    }
}
