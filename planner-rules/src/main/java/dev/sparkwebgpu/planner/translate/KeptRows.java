package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.node.KeptRowsExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Splits a join without keys that returns rows of its broadcast. As in Spark, a second pass over the streamed side finds which of
 * them have a match. That pass is an inner join, grouped by the columns of the broadcast that the condition reads.
 */
public final class KeptRows {
    private KeptRows() {}

    static Optional<String> obstacle(TableJoin join) {
        if (!(join.table() instanceof QueryStageExec) && !join.plan().conf().exchangeReuseEnabled()) {
            return Optional.of("it would broadcast its table again while exchanges are not reused");
        }
        if (!JoinTranslator.isOuter(join.operator().joinType())
                && join.operator().condition().isEmpty()) {
            return Optional.of("it needs only one streamed row");
        }
        return tested(join).stream()
                .filter(column -> SparkTypes.scalar(column.dataType()).isEmpty())
                .findFirst()
                .flatMap(AggregateTranslator::typeObstacle);
    }

    private static List<Attribute> tested(TableJoin join) {
        return Scala.list(join.table().output()).stream()
                .filter(join.plan().references()::contains)
                .toList();
    }

    /** Returns a plan that gives the join's rows in Spark's partitions. */
    public static SparkPlan split(TableJoin join) {
        // Grouping would merge the two zeros, which a condition can tell apart.
        List<Expression> keys = Stream.concat(
                        Stream.of(Literal$.MODULE$.apply(0)),
                        tested(join).stream()
                                .map(column -> SparkTypes.hasFloat(column.dataType())
                                        ? new UnsafeRowBytes(Scala.seq(List.of(column)))
                                        : column))
                .toList();
        List<NamedExpression> named = keys.stream()
                .<NamedExpression>map(key -> Chains.alias(key, "key", NamedExpression.newExprId()))
                .toList();
        Seq<NamedExpression> columns = Scala.seq(named.stream()
                .<NamedExpression>map(NamedExpression::toAttribute)
                .toList());
        SparkPlan matches = new HashAggregateExec(
                Option.empty(),
                false,
                Option.empty(),
                columns,
                Scala.seq(List.of()),
                Scala.seq(List.of()),
                0,
                columns,
                new ProjectExec(Scala.seq(named), as(Inner$.MODULE$, join)));
        SparkPlan kept = new KeptRowsExec(
                join.plan().output(), join.operator().joinType(), Scala.seq(keys), join.table(), matches);
        if (!JoinTranslator.isOuter(join.operator().joinType())) {
            return kept;
        }
        JoinType ofStreamed = !(join.operator().joinType() instanceof FullOuter$)
                ? Inner$.MODULE$
                : join.tableIsRight() ? LeftOuter$.MODULE$ : RightOuter$.MODULE$;
        return new UnionExec(Scala.seq(List.of(as(ofStreamed, join), kept)));
    }

    private static SparkPlan as(JoinType type, TableJoin join) {
        SparkPlan changed = Scala.copy(join.plan(), Map.of("joinType", type));
        changed.copyTagsFrom(join.plan());
        return changed;
    }
}
