package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.MergingSessionsExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.aggregate.UpdatingSessionsExec;
import org.apache.spark.sql.execution.window.WindowExec;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * The sessions of {@code session_window} as windows over the sorted rows. A row opens a session if it starts after all earlier rows
 * of its key have ended, and it belongs to the last session that was opened.
 */
public final class Sessions {
    private final SparkPlan operator;
    private final Attribute session;
    private final List<Expression> keys;
    private final List<SparkPlan> steps = new ArrayList<>();
    private SparkPlan top;

    private Sessions(SparkPlan operator, Attribute session, List<? extends Expression> grouping) {
        this.operator = operator;
        this.session = session;
        keys = grouping.stream()
                .<Expression>map(key -> key)
                .filter(key -> !key.semanticEquals(session))
                .toList();
        top = Chains.below(operator);
    }

    /** The operators that do the same as one of Spark's for sessions, from the bottom up. Empty for a stream's. */
    public static Optional<List<SparkPlan>> expanded(SparkPlan operator, SparkPlan aggregateAbove) {
        if (operator instanceof UpdatingSessionsExec update) {
            return update.isStreaming()
                    ? Optional.empty()
                    : Optional.of(
                            new Sessions(operator, update.sessionExpression(), Scala.list(update.groupingExpression()))
                                    .ofEachRow());
        }
        MergingSessionsExec merge = (MergingSessionsExec) operator;
        return merge.isStreaming()
                ? Optional.empty()
                : Optional.of(new Sessions(
                                operator, merge.sessionExpression().toAttribute(), new Aggregation(operator).keys())
                        .merged(merge, aggregateAbove instanceof HashAggregateExec));
    }

    private List<SparkPlan> ofEachRow() {
        Attribute start = start();
        List<Expression> both = Stream.concat(keys.stream(), Stream.of(start)).toList();
        return withSession(start, greatest(bound(1), both, UnboundedFollowing$.MODULE$));
    }

    /** Only a sorting aggregate keeps the order of each session's rows when Spark replays it. */
    private List<SparkPlan> merged(MergingSessionsExec merge, boolean hashes) {
        Attribute start = start();
        NamedExpression ownEnd = named(bound(1));
        List<NamedExpression> grouping = Stream.concat(keys.stream(), Stream.of(start))
                .map(NamedExpression.class::cast)
                .toList();
        List<Attribute> columns = Scala.list(operator.output());
        List<Attribute> buffers = columns.subList(keys.size() + 1, columns.size());
        add(new ProjectExec(
                Scala.seq(Stream.of(grouping, List.of(ownEnd), buffers)
                        .<NamedExpression>flatMap(List::stream)
                        .toList()),
                top));

        Max end = new Max(ownEnd.toAttribute());
        List<AggregateExpression> functions = new ArrayList<>(Scala.list(merge.aggregateExpressions()));
        functions.add(
                new AggregateExpression(end, Partial$.MODULE$, false, Option.empty(), NamedExpression.newExprId()));
        SparkPlan sorting = new SortAggregateExec(
                Option.apply(Scala.seq(keys)),
                false,
                Option.empty(),
                Scala.seq(grouping),
                Scala.seq(functions),
                Scala.seq(functions.stream()
                        .flatMap(call -> Scala.list(call.aggregateFunction().aggBufferAttributes()).stream())
                        .toList()),
                grouping.size() + 1,
                Scala.seq(Stream.of(grouping, buffers, Scala.list(end.inputAggBufferAttributes()))
                        .<NamedExpression>flatMap(List::stream)
                        .toList()),
                top);
        add(hashes ? asHashing((SortAggregateExec) sorting) : sorting);
        return withSession(start, end.inputAggBufferAttributes().head());
    }

    private static SparkPlan asHashing(SortAggregateExec same) {
        return new HashAggregateExec(
                same.requiredChildDistributionExpressions(),
                false,
                Option.empty(),
                same.groupingExpressions(),
                same.aggregateExpressions(),
                same.aggregateAttributes(),
                same.initialInputBufferOffset(),
                same.resultExpressions(),
                same.child());
    }

    /** Adds the column of each row's session's start. */
    private Attribute start() {
        Attribute reached = greatest(bound(1), keys, Literal$.MODULE$.apply(-1));
        Expression opens =
                new If(new LessThanOrEqual(bound(0), reached), new Literal(null, reached.dataType()), bound(0));
        return greatest(opens, keys, CurrentRow$.MODULE$);
    }

    /** A row's own start or end. */
    private Expression bound(int field) {
        return new GetStructField(session, field, Option.empty());
    }

    /** Adds the column of a value's maximum from the first row of a partition to the end of a frame. */
    private Attribute greatest(Expression value, List<Expression> partition, Expression frameEnd) {
        Seq<SortOrder> order = SortTranslator.ascending(List.of(session));
        NamedExpression column = named(new WindowExpression(
                new Max(value).toAggregateExpression(),
                new WindowSpecDefinition(
                        Scala.seq(partition),
                        order,
                        new SpecifiedWindowFrame(RowFrame$.MODULE$, UnboundedPreceding$.MODULE$, frameEnd))));
        add(new WindowExec(Scala.seq(List.of(column)), Scala.seq(partition), order, top));
        return column.toAttribute();
    }

    private List<SparkPlan> withSession(Attribute start, Attribute end) {
        Expression whole = new CreateNamedStruct(
                Scala.seq(List.of(Literal$.MODULE$.apply("start"), start, Literal$.MODULE$.apply("end"), end)));
        add(new ProjectExec(
                Scala.seq(Scala.list(operator.output()).stream()
                        .map(column -> column.semanticEquals(session)
                                ? Chains.alias(whole, session.name(), session.exprId())
                                : column)
                        .toList()),
                top));
        return steps;
    }

    private void add(SparkPlan step) {
        steps.add(step);
        top = step;
    }

    private static NamedExpression named(Expression value) {
        return Chains.alias(value, "bound", NamedExpression.newExprId());
    }
}
