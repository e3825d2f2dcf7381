package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import scala.collection.immutable.Seq;

/**
 * For {@code ROLLUP}, {@code CUBE} and {@code GROUPING SETS}, Spark copies each row once for each set, and groups the copies. This
 * groups the rows by the finest set first, so that only those groups are copied.
 */
public final class GroupingSets {
    // Where keys seldom repeat, the first grouping is wasted. Nothing tells that in advance, but it is likelier with
    // more keys, and weighs more beside fewer sets.
    private static final int MOST_KEYS = 4;
    private static final int FEWEST_SETS = 3;

    private final HashAggregateExec aggregate;
    private final ExpandExec expand;

    private GroupingSets(HashAggregateExec aggregate, ExpandExec expand) {
        this.aggregate = aggregate;
        this.expand = expand;
    }

    /** The operators, from the bottom up, that give the same buffers as a partial aggregate over an {@code Expand}. */
    public static Optional<List<SparkPlan>> finestFirst(SparkPlan operator) {
        return operator instanceof HashAggregateExec aggregate && aggregate.child() instanceof ExpandExec expand
                ? Optional.of(new GroupingSets(aggregate, expand))
                        .filter(GroupingSets::mayGroupBeforeCopying)
                        .flatMap(sets -> sets.finestSet().map(sets::groupedFirstBy))
                : Optional.empty();
    }

    private boolean mayGroupBeforeCopying() {
        return expand.projections().size() >= FEWEST_SETS
                && new Aggregation(aggregate).isPartial()
                && aggregate.groupingExpressions().forall(Attribute.class::isInstance)
                && expand.expressions().forall(value -> value instanceof Attribute || value instanceof Literal)
                // An aggregate evaluates all its child's columns, and might meet an error in one that Spark skips.
                && expand.child().outputSet().subsetOf(expand.references())
                && aggregate.aggregateExpressions().forall(this::mayComputeInParts);
    }

    private boolean mayComputeInParts(AggregateExpression call) {
        return call.mode() instanceof Partial$
                && mergesExactlyInAnyOrder(call.aggregateFunction())
                && call.deterministic()
                && !call.exists(part ->
                        part instanceof PlanExpression || (part instanceof Attribute column && !isInEveryCopy(column)));
    }

    /** Of two zeros with different signs, {@code min} and {@code max} keep the first. */
    private static boolean mergesExactlyInAnyOrder(AggregateFunction function) {
        if (function instanceof Min || function instanceof Max) {
            return !(function.dataType() instanceof DoubleType || function.dataType() instanceof FloatType);
        }
        return function instanceof Count
                || ((function instanceof Sum || function instanceof Average)
                        && Sums.isExact((DeclarativeAggregate) function));
    }

    private boolean isInEveryCopy(Attribute column) {
        return copies().allMatch(copy -> valueOf(column, copy).semanticEquals(column));
    }

    /**
     * The child's columns in the set that has the keys of all others. With no such set, all keys together could make far
     * more groups than the query has. With no columns, an empty partition would make a group.
     */
    private Optional<List<Attribute>> finestSet() {
        List<List<Attribute>> sets = copies().map(copy -> keysOf(copy)
                        .filter(Attribute.class::isInstance)
                        .map(Attribute.class::cast)
                        .distinct()
                        .toList())
                .toList();
        return sets.stream()
                .max(Comparator.comparingInt(List::size))
                .filter(finest -> !finest.isEmpty()
                        && finest.size() <= MOST_KEYS
                        && sets.stream().allMatch(finest::containsAll));
    }

    private List<SparkPlan> groupedFirstBy(List<Attribute> finest) {
        Aggregation aggregation = new Aggregation(aggregate);
        List<Attribute> columns = aggregation.bufferColumns();
        List<Attribute> buffers = columns.subList(aggregation.keys().size(), columns.size());
        SparkPlan groups = Scala.copy(
                aggregate,
                Map.of(
                        "groupingExpressions", Scala.seq(finest),
                        "resultExpressions",
                                Scala.seq(Stream.concat(finest.stream(), buffers.stream())
                                        .toList()),
                        "child", expand.child()));
        List<Seq<Expression>> projections = copies().map(copy ->
                        Scala.seq(Stream.concat(keysOf(copy), buffers.stream()).toList()))
                .toList();
        SparkPlan copied = Scala.copy(
                expand, Map.of("projections", Scala.seq(projections), "output", Scala.seq(columns), "child", groups));
        return List.of(groups, copied, aggregation.merger(copied));
    }

    private Stream<List<Expression>> copies() {
        return Scala.list(expand.projections()).stream().map(Scala::list);
    }

    private Stream<Expression> keysOf(List<Expression> copy) {
        return new Aggregation(aggregate).keyColumns().stream().map(key -> valueOf(key, copy));
    }

    private Expression valueOf(Attribute column, List<Expression> copy) {
        return copy.get(expand.output().indexWhere(column::semanticEquals));
    }
}
