package dev.sparkwebgpu.planner.translate;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.node.HostAggregateExec;
import dev.sparkwebgpu.runtime.replay.ReplayInputExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateMode;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PartialMerge$;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.types.DataType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Splits an aggregate of which only some functions have kernels. A {@link HostAggregateExec} computes the others, and adds a
 * row with their values for each group. The aggregate above it skips those rows for its own functions, and picks up the values.
 */
public final class HostAggregates {
    private static final TreeNodeTag<Sorted> SORTED = new TreeNodeTag<>("webgpu.functionsWithoutKernel");

    private record Sorted(Seq<AggregateExpression> all, List<AggregateExpression> withoutKernel)
            implements Serializable {}

    private final Aggregation aggregation;
    private final BaseAggregateExec operator;
    private final List<Aggregation.Applied> onHost;
    private final List<Aggregation.Applied> onDevice;

    private HostAggregates(Aggregation aggregation) {
        this.aggregation = aggregation;
        operator = aggregation.operator();
        List<AggregateExpression> withoutKernel = withoutKernel(aggregation);
        Map<Boolean, List<Aggregation.Applied>> byPlace = aggregation.functions().stream()
                .collect(Collectors.partitioningBy(applied -> withoutKernel.contains(applied.expression())));
        onHost = requireNonNull(byPlace.get(true));
        onDevice = requireNonNull(byPlace.get(false));
    }

    /** Finding these translates every function, and the planner asks often. A copy of an operator has its tags, whatever its functions. */
    private static List<AggregateExpression> withoutKernel(Aggregation aggregation) {
        Seq<AggregateExpression> all = aggregation.operator().aggregateExpressions();
        Sorted sorted = Scala.optional(aggregation.plan().getTagValue(SORTED))
                .filter(known -> known.all().equals(all))
                .orElseGet(() -> new Sorted(
                        all,
                        aggregation.functions().stream()
                                .filter(applied -> AggregateTranslator.obstacle(
                                                applied, !aggregation.givesBuffers(), HostEvaluation::obstacle)
                                        .isPresent())
                                .map(Aggregation.Applied::expression)
                                .toList()));
        aggregation.plan().setTagValue(SORTED, sorted);
        return sorted.withoutKernel();
    }

    /** The host's functions run last, so their operands must not fail: Spark would raise that error before a later row's. */
    public static Optional<HostAggregates> of(SparkPlan plan) {
        return Optional.of(plan)
                .filter(Aggregation::isCandidate)
                .map(aggregate -> new HostAggregates(new Aggregation(aggregate)))
                .filter(split -> !split.onHost.isEmpty() && !split.onDevice.isEmpty() && !split.operator.isStreaming())
                .filter(split -> split.onHost.stream()
                        .noneMatch(applied -> applied.expression().exists(PlanExpression.class::isInstance)
                                || (!applied.merges()
                                        && applied.operands()
                                                .anyMatch(operand ->
                                                        !operand.foldable() && Translator.mayFail(operand)))));
    }

    /** Whether an aggregate merges buffers that are objects and have no kernel, and gives buffers again. */
    public static boolean mergesSketchesPartly(SparkPlan plan) {
        Aggregation aggregation = new Aggregation(plan);
        return aggregation.functions().stream()
                .anyMatch(applied -> applied.expression().mode() instanceof PartialMerge$
                        && applied.function() instanceof TypedImperativeAggregate
                        && withoutKernel(aggregation).contains(applied.expression()));
    }

    public List<AggregateFunction> functionsOnHost() {
        return onHost.stream().map(Aggregation.Applied::function).toList();
    }

    /** The columns of the output of a {@link HostAggregateExec}, with their values in both kinds of row. */
    private static final class Columns {
        final List<NamedExpression> passed = new ArrayList<>();
        final List<NamedExpression> ofGroup = new ArrayList<>();

        Attribute add(NamedExpression inPassed, Expression inGroup) {
            passed.add(inPassed);
            ofGroup.add(named(inGroup));
            return inPassed.toAttribute().withNullability(true);
        }
    }

    /** Returns a plan with the aggregate's output, over a child that has the columns of the aggregate's own. */
    public SparkPlan over(SparkPlan child) {
        Columns columns = new Columns();
        List<Attribute> keys = new ArrayList<>();
        List<NamedExpression> grouping = new ArrayList<>();
        for (NamedExpression key : Scala.list(operator.groupingExpressions())) {
            // A normalized key has the id of the column that it comes from, which a function may read too.
            NamedExpression own = key instanceof Alias alias ? named(alias.child()) : key;
            keys.add(own.toAttribute());
            columns.add(own, own.toAttribute());
            grouping.add(key instanceof Alias ? Chains.alias(own.toAttribute(), key.name(), key.exprId()) : key);
        }
        Attribute isPassed = columns.add(named(Literal.TrueLiteral()), Literal.FalseLiteral());
        readBy(onDevice, keys).forEach(column -> columns.add(column, new Literal(null, column.dataType())));

        // Spark finds a function's buffer by counting those before it, so the functions that merge stay in front.
        List<AggregateExpression> functions = new ArrayList<>();
        onDevice.forEach(
                applied -> functions.add(applied.merges() ? applied.expression() : onlyWhere(isPassed, applied)));
        List<NamedExpression> hostValues = new ArrayList<>();
        Map<ExprId, Attribute> pickedBuffers = new HashMap<>();
        for (Aggregation.Applied applied : onHost) {
            for (Attribute value : outputOf(applied)) {
                // With no keys, Spark's generated code fails on a result that is a bare column.
                NamedExpression given = aggregation.givesBuffers() ? value : named(value);
                hostValues.add(given);
                First first =
                        new First(columns.add(named(new Literal(null, value.dataType())), given.toAttribute()), true);
                AggregateMode mode = aggregation.givesBuffers() ? Partial$.MODULE$ : Complete$.MODULE$;
                functions.add(new AggregateExpression(first, mode, false, Option.empty(), value.exprId()));
                pickedBuffers.put(
                        value.exprId(), first.inputAggBufferAttributes().head());
            }
        }
        int firstBuffer = columns.passed.size();
        for (Aggregation.Applied applied : onDevice) {
            List<Expression> initial = applied.merges() ? initialBuffer(applied.function()) : List.of();
            IntStream.range(0, initial.size())
                    .forEach(column -> columns.add(applied.inputBuffer().get(column), initial.get(column)));
        }
        SparkPlan both = new HostAggregateExec(
                Scala.seq(columns.passed),
                new FusedOperators(new ProjectExec(Scala.seq(columns.ofGroup), hostAggregate(keys, hostValues))),
                child);
        return above(both, grouping, functions, firstBuffer, pickedBuffers);
    }

    private SparkPlan hostAggregate(List<Attribute> keys, List<NamedExpression> values) {
        List<Attribute> input = new ArrayList<>(keys);
        input.addAll(readBy(onHost, keys));
        int firstBuffer = input.size();
        onHost.forEach(applied -> input.addAll(applied.inputBuffer()));
        List<AggregateExpression> functions =
                onHost.stream().map(Aggregation.Applied::expression).toList();
        return Scala.copy(
                aggregation.plan(),
                Map.of(
                        "groupingExpressions", Scala.seq(keys),
                        "aggregateExpressions", Scala.seq(functions),
                        "aggregateAttributes",
                                Scala.seq(onHost.stream()
                                        .flatMap(applied -> aggregation.givesBuffers()
                                                ? Scala.list(applied.function().aggBufferAttributes()).stream()
                                                : outputOf(applied).stream())
                                        .toList()),
                        "initialInputBufferOffset", firstBuffer,
                        "resultExpressions",
                                Scala.seq(Stream.concat(keys.stream(), values.stream())
                                        .toList()),
                        "child", ReplayInputExec.of(Scala.seq(input))));
    }

    /** It claims to need all of a key's rows, so that it gives each key once, with the host's values. */
    private SparkPlan above(
            SparkPlan child,
            List<NamedExpression> keys,
            List<AggregateExpression> functions,
            int firstBuffer,
            Map<ExprId, Attribute> pickedBuffers) {
        List<NamedExpression> buffers = new ArrayList<>(aggregation.keyColumns());
        functions.forEach(
                call -> buffers.addAll(Scala.list(call.aggregateFunction().inputAggBufferAttributes())));
        SparkPlan aggregate = new SortAggregateExec(
                Option.apply(Scala.<Expression>seq(aggregation.keyColumns())),
                false,
                Option.empty(),
                Scala.seq(keys),
                Scala.seq(functions),
                aggregation.givesBuffers()
                        ? Scala.seq(functions.stream()
                                .flatMap(call ->
                                        Scala.list(call.aggregateFunction().aggBufferAttributes()).stream())
                                .toList())
                        : Scala.seq(Stream.concat(onDevice.stream(), onHost.stream())
                                .flatMap(applied -> outputOf(applied).stream())
                                .toList()),
                firstBuffer,
                aggregation.givesBuffers() ? Scala.seq(buffers) : operator.resultExpressions(),
                child);
        if (operator instanceof ObjectHashAggregateExec) {
            // That operator has an order of its own for a group's rows.
            aggregate = aggregation
                    .plan()
                    .makeCopy(Scala.list(aggregate.productIterator().toList()).toArray());
        }
        if (!aggregation.givesBuffers()) {
            return aggregate;
        }
        return new ProjectExec(
                Scala.seq(Scala.list(aggregation.plan().output()).stream()
                        .map(column -> pickedBuffers.containsKey(column.exprId())
                                ? Chains.alias(pickedBuffers.get(column.exprId()), column.name(), column.exprId())
                                : column)
                        .toList()),
                aggregate);
    }

    /** The columns in which the original aggregate has a function's buffer, or its value. */
    private List<Attribute> outputOf(Aggregation.Applied applied) {
        return aggregation.givesBuffers()
                ? List.copyOf(Scala.list(applied.function().inputAggBufferAttributes()))
                : List.of(operator.aggregateAttributes()
                        .apply(aggregation.functions().indexOf(applied)));
    }

    /** The child's columns that some functions compute their operands from, apart from the keys. */
    private List<Attribute> readBy(List<Aggregation.Applied> functions, List<Attribute> keys) {
        return aggregation.childOutput().stream()
                .filter(column -> keys.stream().noneMatch(column::semanticEquals))
                .filter(column -> functions.stream()
                        .filter(applied -> !applied.merges())
                        .flatMap(Aggregation.Applied::operands)
                        .anyMatch(operand -> operand.references().contains(column)))
                .toList();
    }

    private static AggregateExpression onlyWhere(Attribute condition, Aggregation.Applied applied) {
        AggregateExpression call = applied.expression();
        Expression filter =
                applied.filter().<Expression>map(own -> new And(condition, own)).orElse(condition);
        return call.copy(
                call.aggregateFunction(), call.mode(), call.isDistinct(), Option.apply(filter), call.resultId());
    }

    /** The buffer of a group that has no rows. */
    private static List<Expression> initialBuffer(AggregateFunction function) {
        if (function instanceof DeclarativeAggregate declarative) {
            return Scala.list(declarative.initialValues());
        }
        ImperativeAggregate alone = ((ImperativeAggregate) function).withNewMutableAggBufferOffset(0);
        InternalRow buffer = new GenericInternalRow(alone.aggBufferAttributes().size());
        alone.initialize(buffer);
        if (alone instanceof TypedImperativeAggregate<?> typed) {
            typed.serializeAggregateBufferInPlace(buffer);
        }
        return IntStream.range(0, buffer.numFields())
                .<Expression>mapToObj(column -> {
                    DataType type = alone.aggBufferAttributes().apply(column).dataType();
                    return new Literal(buffer.get(column, type), type);
                })
                .toList();
    }

    private static Alias named(Expression value) {
        return Chains.alias(value, "value", NamedExpression.newExprId());
    }
}
