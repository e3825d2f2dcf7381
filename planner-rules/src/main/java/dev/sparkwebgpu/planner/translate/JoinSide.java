package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.HashJoin;
import scala.collection.immutable.Seq;

/**
 * One input of a join, with its keys. A join's kernels compare keys again and again where the host cannot answer them, so
 * a key that may need the host is evaluated once, as a column of its own.
 *
 * @param columns the input's columns, and then those keys
 * @param keys the join's keys over {@link #output}
 */
public record JoinSide(SparkPlan input, List<NamedExpression> columns, Seq<Expression> keys) {
    public static JoinSide of(SparkPlan input, Seq<Expression> keys) {
        List<NamedExpression> columns = new ArrayList<>(Scala.list(input.output()));
        List<Expression> read = new ArrayList<>();
        for (Expression key : Scala.list(keys)) {
            if (HostEvaluation.isLikely(key)) {
                Alias column = Chains.alias(key, "key", NamedExpression.newExprId());
                columns.add(column);
                read.add(column.toAttribute());
            } else {
                read.add(key);
            }
        }
        return new JoinSide(input, columns, Scala.seq(read));
    }

    /** The table of a join. A shuffled join's keys have become columns by now, in a projection beneath it. */
    public static JoinSide tableOf(HashJoin join) {
        return of(join.buildPlan(), join.buildKeys());
    }

    public List<Attribute> output() {
        return columns.stream().map(NamedExpression::toAttribute).toList();
    }

    public SparkPlan withKeyColumns() {
        return columns.size() == input.output().size() ? input : new ProjectExec(Scala.seq(columns), input);
    }

    /** The added columns, over a row of the input. The subqueries must have run. */
    public List<Expression> boundKeyColumns() {
        return columns.subList(input.output().size(), columns.size()).stream()
                .map(column -> Literals.forSubqueries(Chains.bound(((Alias) column).child(), input)))
                .toList();
    }
}
