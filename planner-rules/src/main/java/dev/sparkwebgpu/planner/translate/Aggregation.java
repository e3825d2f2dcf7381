package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.expressions.aggregate.PartialMerge$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.PivotFirst;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import scala.Option;

/** One of Spark's aggregate operators, in any mode, and the other forms in which a stage needs it. */
public final class Aggregation {
    private final SparkPlan plan;
    private final BaseAggregateExec operator;

    /** A function, with the columns of the child that hold its buffer if it merges buffers. */
    record Applied(AggregateExpression expression, AggregateFunction function, List<Attribute> inputBuffer) {
        boolean merges() {
            return !inputBuffer.isEmpty();
        }

        Optional<AggregateRule.ListState> list() {
            return AggregateRules.listOf(function);
        }

        /** What the function computes for each row. */
        Stream<Expression> operands() {
            return Stream.concat(Scala.list(function.children()).stream(), filter().stream())
                    .map(operand -> operand instanceof SortOrder order ? order.child() : operand);
        }

        Optional<Expression> filter() {
            return Scala.optional(expression.filter());
        }
    }

    public Aggregation(SparkPlan plan) {
        this.plan = plan;
        operator = (BaseAggregateExec) plan;
    }

    public static boolean isCandidate(SparkPlan plan) {
        return plan instanceof HashAggregateExec
                || plan instanceof SortAggregateExec
                || plan instanceof ObjectHashAggregateExec;
    }

    SparkPlan plan() {
        return plan;
    }

    BaseAggregateExec operator() {
        return operator;
    }

    /** Buffers are the child's last columns. Their ids need not be those that the functions have for them. */
    List<Applied> functions() {
        List<AggregateExpression> expressions = Scala.list(operator.aggregateExpressions());
        List<Attribute> input = childOutput();
        int next = input.size()
                - expressions.stream().mapToInt(Aggregation::inputBufferSize).sum();
        List<Applied> functions = new ArrayList<>();
        for (AggregateExpression expression : expressions) {
            int size = inputBufferSize(expression);
            functions.add(new Applied(expression, expression.aggregateFunction(), input.subList(next, next + size)));
            next += size;
        }
        return functions;
    }

    private static int inputBufferSize(AggregateExpression expression) {
        return expression.mode() instanceof PartialMerge$ || expression.mode() instanceof Final$
                ? expression.aggregateFunction().aggBufferAttributes().size()
                : 0;
    }

    List<Attribute> childOutput() {
        return Scala.list(plan.children().head().output());
    }

    List<Expression> keys() {
        return Scala.list(operator.groupingExpressions()).stream()
                .map(Expression.class::cast)
                .toList();
    }

    List<Attribute> keyColumns() {
        return Scala.list(operator.groupingExpressions()).stream()
                .map(NamedExpression::toAttribute)
                .toList();
    }

    /** The keys, then each function's buffer. */
    public List<Attribute> bufferColumns() {
        List<Attribute> columns = new ArrayList<>(keyColumns());
        functions()
                .forEach(applied -> columns.addAll(Scala.list(applied.function().inputAggBufferAttributes())));
        return columns;
    }

    /** Whether the operator outputs {@link #bufferColumns}, and not final results. */
    public boolean givesBuffers() {
        if (operator.aggregateExpressions().isEmpty()) {
            return Scala.list(operator.resultExpressions()).equals(keyColumns());
        }
        return !givesResult(operator.aggregateExpressions().head());
    }

    private static boolean givesResult(AggregateExpression expression) {
        return expression.mode() instanceof Final$ || expression.mode() instanceof Complete$;
    }

    /**
     * The number of keys at which Spark's operator puts the rows so far aside, or 0 if it never does. It is also 0 where
     * no function can tell, and where the operator only merges buffers, since those arrive in no fixed order.
     */
    public int mostHashedKeys() {
        return plan instanceof ObjectHashAggregateExec
                        && !keys().isEmpty()
                        && !functions().stream().allMatch(Applied::merges)
                        && !functions().stream().map(Applied::function).allMatch(Aggregation::ignoresOrder)
                ? Math.max(plan.conf().objectAggSortBasedFallbackThreshold(), 1)
                : 0;
    }

    private static boolean ignoresOrder(AggregateFunction function) {
        return function instanceof PercentileBase
                || function instanceof Count
                || function instanceof HyperLogLogPlusPlus
                || ((function instanceof Sum || function instanceof Average) && !PossibleErrors.mayOverflow(function));
    }

    public boolean resultsMayNeedHost() {
        return operator.resultExpressions().exists(result -> HostEvaluation.isLikely((Expression) result));
    }

    /** Whether a later operator merges this operator's output. If so, this operator may output a key more than once. */
    public boolean isPartial() {
        return operator.requiredChildDistributionExpressions().isEmpty() && givesBuffers();
    }

    /** Returns an aggregate with the same output that merges rows of {@link #bufferColumns}. */
    public SparkPlan merger(SparkPlan buffers) {
        return Chains.withSorts(unsortedMerger(buffers));
    }

    /** Returns a {@link #merger} that sorts, and so keeps the order of each group's rows. */
    public SparkPlan sortingMerger(SparkPlan buffers) {
        BaseAggregateExec merger = (BaseAggregateExec) unsortedMerger(buffers);
        return Chains.withSorts(new SortAggregateExec(
                Option.empty(),
                false,
                Option.empty(),
                merger.groupingExpressions(),
                merger.aggregateExpressions(),
                merger.aggregateAttributes(),
                merger.initialInputBufferOffset(),
                merger.resultExpressions(),
                buffers));
    }

    private SparkPlan unsortedMerger(SparkPlan buffers) {
        List<AggregateExpression> merging = Scala.list(operator.aggregateExpressions()).stream()
                .map(expression -> expression.copy(
                        expression.aggregateFunction(),
                        givesResult(expression) ? Final$.MODULE$ : PartialMerge$.MODULE$,
                        expression.isDistinct(),
                        Option.empty(),
                        expression.resultId()))
                .toList();
        return Scala.copy(
                plan,
                Map.of(
                        "groupingExpressions", Scala.seq(keyColumns()),
                        "aggregateExpressions", Scala.seq(merging),
                        "initialInputBufferOffset", keys().size(),
                        "child", buffers));
    }

    /**
     * The expressions that turn one row of the child into {@link #bufferColumns}. Merging such buffers equals
     * aggregating the rows.
     */
    public List<Expression> rowToBuffer() {
        List<Expression> columns = new ArrayList<>(keys());
        for (Applied applied : functions()) {
            if (applied.merges()) {
                columns.addAll(applied.inputBuffer());
            } else {
                columns.addAll(firstUpdate(applied));
            }
        }
        return columns.stream()
                .map(column -> Chains.bound(column, plan.children().head()))
                .toList();
    }

    static List<Expression> firstUpdate(Applied applied) {
        if (applied.function() instanceof PivotFirst pivot) {
            return Picks.cells(pivot);
        }
        Optional<AggregateRule.ListState> list = applied.list();
        if (list.isPresent()) {
            return list.get().buffer(list.get().ofRow(applied.filter().orElse(Literal.TrueLiteral())));
        }
        DeclarativeAggregate function = (DeclarativeAggregate) applied.function();
        List<AttributeReference> buffer = Scala.list(function.aggBufferAttributes());
        List<Expression> initial = Scala.list(function.initialValues());
        List<Expression> columns = new ArrayList<>();
        for (Expression update : Scala.list(function.updateExpressions())) {
            Expression updated = update.transformUp(
                    Scala.everywhere(part -> part instanceof AttributeReference column && buffer.contains(column)
                            ? initial.get(buffer.indexOf(column))
                            : part));
            Expression untouched = initial.get(columns.size());
            columns.add(applied.filter()
                    .<Expression>map(filter -> new If(filter, updated, untouched))
                    .orElse(updated));
        }
        return columns;
    }

    /**
     * Splits the operator into an aggregate that outputs only keys and function values, and a projection that computes
     * the results.
     */
    public ProjectExec withResultsApart() {
        List<NamedExpression> values = new ArrayList<>(keyColumns());
        Map<ExprId, Expression> renamed = new HashMap<>();
        for (Attribute value : Scala.list(operator.aggregateAttributes())) {
            // With no keys, Spark's generated code fails on a result that is a bare column.
            Alias alias = Chains.alias(value, value.name(), NamedExpression.newExprId());
            values.add(alias);
            renamed.put(value.exprId(), alias.toAttribute());
        }
        ProjectExec results = new ProjectExec(
                operator.resultExpressions(), Scala.copy(plan, Map.of("resultExpressions", Scala.seq(values))));
        return (ProjectExec) results.transformExpressionsUp(Scala.everywhere(
                part -> part instanceof Attribute column ? renamed.getOrDefault(column.exprId(), column) : part));
    }
}
