package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.translate.Translator;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/**
 * One input of a shuffled join, with its keys. A join's kernels compare keys again and again, so a key that has no kernel is evaluated once, by a projection beneath the join.
 */
record JoinSide(SparkPlan plan, Seq<Expression> keys) {
    static JoinSide withKernelKeys(SparkPlan input, Seq<Expression> keys) {
        List<NamedExpression> columns = new ArrayList<>(Scala.list(input.output()));
        List<Expression> read = new ArrayList<>();
        for (Expression key : Scala.list(keys)) {
            if (Translator.obstacle(key).isEmpty()) {
                read.add(key);
            } else {
                Alias column = Chains.alias(key, "key", NamedExpression.newExprId());
                columns.add(column);
                read.add(column.toAttribute());
            }
        }
        return columns.size() == input.output().size()
                ? new JoinSide(input, keys)
                : new JoinSide(new ProjectExec(Scala.seq(columns), input), Scala.seq(read));
    }
}
