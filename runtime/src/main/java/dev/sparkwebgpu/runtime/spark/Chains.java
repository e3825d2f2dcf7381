package dev.sparkwebgpu.runtime.spark;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.types.DataType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Helpers for a chain of operators: one that goes down through each only child, and through the streamed side of a
 * {@link TableJoin}.
 */
public final class Chains {
    private Chains() {}

    public static SparkPlan below(SparkPlan operator) {
        return TableJoin.of(operator)
                .map(TableJoin::streamed)
                .orElseGet(() -> operator.children().head());
    }

    public static SparkPlan over(SparkPlan operator, SparkPlan child) {
        return TableJoin.of(operator)
                .map(join -> join.over(child, join.table()))
                .orElseGet(() -> operator.withNewChildren(Scala.seq(List.of(child))));
    }

    /** Changes the build side of a {@link TableJoin}, and leaves any other operator alone. */
    public static SparkPlan mapBuildSide(SparkPlan operator, UnaryOperator<SparkPlan> change) {
        return TableJoin.of(operator)
                .map(join -> join.over(join.streamed(), change.apply(join.table())))
                .orElse(operator);
    }

    /** Puts sorts under an operator that needs them. */
    public static SparkPlan withSorts(SparkPlan operator) {
        List<SparkPlan> children = Scala.list(operator.children());
        for (int index = 0; index < children.size(); index++) {
            Seq<SortOrder> order = operator.requiredChildOrdering().apply(index);
            if (!SortOrder.orderingSatisfies(children.get(index).outputOrdering(), order)) {
                children.set(index, new SortExec(order, false, children.get(index), 0));
            }
        }
        return operator.withNewChildren(Scala.seq(children));
    }

    /** Whether a child is a sort by just the keys that an operator needs. A longer one also orders the rows of each key. */
    public static boolean isSortedOnlyFor(SparkPlan operator, int child) {
        return operator.children().apply(child) instanceof SortExec sort
                && !sort.global()
                && sort.sortOrder().size()
                        == operator.requiredChildOrdering().apply(child).size();
    }

    /** Returns the same join as a sort-merge join, which needs no side to fit in memory. */
    public static SparkPlan asMergeJoin(ShuffledHashJoinExec join) {
        return withSorts(new SortMergeJoinExec(
                join.leftKeys(),
                join.rightKeys(),
                join.joinType(),
                join.condition(),
                join.left(),
                join.right(),
                join.isSkewJoin()));
    }

    public static Alias alias(Expression value, String name, ExprId id) {
        return new Alias(value, name, id, Scala.seq(List.of()), Option.empty(), Scala.seq(List.of()));
    }

    /** An expression over the rows that an operator gives. */
    public static Expression bound(Expression value, SparkPlan operator) {
        return bound(value, Scala.list(operator.output()));
    }

    /** An expression over rows of these columns. */
    public static Expression bound(Expression value, List<Attribute> columns) {
        List<ExprId> input = columns.stream().map(Attribute::exprId).toList();
        return value.transformUp(Scala.everywhere(part -> part instanceof Attribute attribute
                ? new BoundReference(input.indexOf(attribute.exprId()), attribute.dataType(), true)
                : part));
    }

    /**
     * A {@link #bound} expression that has reached an executor, built anew. Spark binds expressions there, and some rely on that
     * to restore a transient field, as {@code from_csv} does for the name of its column of corrupt records.
     */
    public static Expression rebuilt(Expression bound) {
        if (!bound.exists(BoundReference.class::isInstance) || bound instanceof BoundReference) {
            return bound;
        }
        Expression copy = bound.withNewChildrenInternal(
                Scala.seq(rebuilt(Scala.list(bound.children()))).toIndexedSeq());
        copy.copyTagsFrom(bound);
        return copy;
    }

    public static List<Expression> rebuilt(List<Expression> bound) {
        return bound.stream().map(Chains::rebuilt).toList();
    }

    public static List<DataType> typesOf(SparkPlan plan) {
        return typesOf(plan.output());
    }

    public static List<DataType> typesOf(Seq<Attribute> columns) {
        return Scala.list(columns).stream().map(Attribute::dataType).toList();
    }
}
