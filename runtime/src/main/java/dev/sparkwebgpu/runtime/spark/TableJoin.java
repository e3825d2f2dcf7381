package dev.sparkwebgpu.runtime.spark;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.execution.joins.HashJoin;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import scala.collection.immutable.Seq;

/**
 * A join that streams one input past a table of the other: one of Spark's hash joins, its nested loop join, or its
 * Cartesian product. The last two have no keys.
 */
public record TableJoin(BaseJoinExec operator, boolean tableIsRight) {
    public static Optional<TableJoin> of(SparkPlan plan) {
        if (plan instanceof HashJoin join) {
            return Optional.of(new TableJoin(join, join.buildSide() instanceof BuildRight$));
        }
        if (plan instanceof CartesianProductExec product) {
            return Optional.of(new TableJoin(product, true));
        }
        return plan instanceof BroadcastNestedLoopJoinExec join
                ? Optional.of(new TableJoin(join, join.buildSide() instanceof BuildRight$))
                : Optional.empty();
    }

    /** Whether an operator is such a join, and its table is a broadcast. */
    public static boolean readsBroadcast(SparkPlan plan) {
        return of(plan).filter(TableJoin::isBroadcast).isPresent();
    }

    /** Whether an operator is such a join, and each task makes its table from a partition. */
    public static boolean readsPartitions(SparkPlan plan) {
        return of(plan).filter(join -> !join.isBroadcast()).isPresent();
    }

    public SparkPlan plan() {
        return (SparkPlan) operator;
    }

    public SparkPlan streamed() {
        return plan().children().apply(tableIsRight ? 0 : 1);
    }

    public SparkPlan table() {
        return plan().children().apply(tableIsRight ? 1 : 0);
    }

    public Seq<Expression> streamedKeys() {
        return tableIsRight ? operator.leftKeys() : operator.rightKeys();
    }

    public Seq<Expression> tableKeys() {
        return tableIsRight ? operator.rightKeys() : operator.leftKeys();
    }

    public boolean isBroadcast() {
        return !(operator instanceof ShuffledHashJoinExec || operator instanceof CartesianProductExec);
    }

    public boolean hasKeys() {
        return operator instanceof HashJoin;
    }

    /** Whether it has no keys, and returns rows of the broadcast by whether any task has matched them. */
    public boolean keepsRowsOfBroadcast() {
        JoinType type = operator.joinType();
        return operator instanceof BroadcastNestedLoopJoinExec
                && (type instanceof FullOuter$
                        || (!(type instanceof InnerLike) && (type instanceof RightOuter$) == tableIsRight));
    }

    /** The same join of other inputs. */
    SparkPlan over(SparkPlan streamed, SparkPlan table) {
        return plan().withNewChildren(Scala.seq(tableIsRight ? List.of(streamed, table) : List.of(table, streamed)));
    }
}
