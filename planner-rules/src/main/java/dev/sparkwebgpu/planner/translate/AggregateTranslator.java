package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.aggregate.AggregatePlan;
import dev.sparkwebgpu.kernels.op.aggregate.PickOrder;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.node.BloomFilterExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.execution.SparkPlan;

/** Turns one of Spark's aggregates, with the chain of operators beneath it, into plans for the device. */
public final class AggregateTranslator {
    private AggregateTranslator() {}

    /** Says why an aggregate cannot be translated, leaving aside its {@link #resultObstacle}. */
    public static Optional<String> obstacle(Aggregation aggregation) {
        if (aggregation.operator().isStreaming() && !aggregation.isPartial()) {
            return Optional.of("it keeps the state of a stream");
        }
        if (BloomFilterExec.replaces(aggregation.plan())) {
            return Optional.of("the plugin adds this filter for a join, and sets its bits on the CPU");
        }
        return Blockers.all(Stream.concat(
                (HostAggregates.of(aggregation.plan()).isPresent()
                                ? Stream.<Aggregation.Applied>empty()
                                : aggregation.functions().stream())
                        .map(applied -> obstacle(applied, !aggregation.givesBuffers(), HostEvaluation::obstacle)),
                aggregation.keys().stream().map(HostEvaluation::keyObstacle)));
    }

    /** @param ofOperand says why the function's operand or filter cannot be computed */
    static Optional<String> obstacle(
            Aggregation.Applied applied, boolean givesResult, Function<Expression, Optional<String>> ofOperand) {
        AggregateFunction function = applied.function();
        String name = Blockers.nameOf(function);
        List<Optional<String>> obstacles = new ArrayList<>();
        Optional<AggregateRule<?>> rule = AggregateRules.find(function);
        if (rule.isEmpty()) {
            obstacles.add(Optional.of(name + " is not supported"));
        } else {
            obstacles.add(rule.get()
                    .obstacleOf(function, applied.merges())
                    .or(() ->
                            applied.list().filter(list -> givesResult).flatMap(AggregateRule.ListState::resultObstacle))
                    .map(reason -> name + ": " + reason)
                    .or(() -> givesResult && applied.list().isEmpty()
                            ? Translator.obstacle(evaluation(function))
                            : Optional.empty()));
        }
        if (!applied.merges()) {
            applied.operands().map(ofOperand).forEach(obstacles::add);
        }
        return Blockers.all(obstacles.stream());
    }

    static Optional<String> typeObstacle(Expression value) {
        return Optional.of("the type " + value.dataType().catalogString() + " is not supported here");
    }

    /** Says why the expressions over the functions' values cannot be translated. */
    public static Optional<String> resultObstacle(Aggregation aggregation) {
        return Blockers.all(results(aggregation).stream().map(Translator::obstacle))
                .or(() -> finish(aggregation, false).flatMap(SelectPlan::excess));
    }

    /** Translates operators that have no obstacle, the last of which is an aggregate. */
    public static AggregatePlan translate(List<SparkPlan> bottomUp, StageTranslator stage) {
        bottomUp.subList(0, bottomUp.size() - 1).forEach(stage::add);
        Aggregation aggregation = new Aggregation(bottomUp.get(bottomUp.size() - 1));
        List<Expression> updates = aggregation.functions().stream()
                .filter(applied -> !applied.merges() && applied.list().isEmpty())
                .flatMap(applied -> Aggregation.firstUpdate(applied).stream())
                .toList();
        // The other expressions with no kernel are the buffer's additions, which cannot fail for one row.
        stage.begin(
                aggregation.plan(),
                SparkEvaluationOrder.sharedFallible(updates).stream()
                        .filter(shared -> Translator.obstacle(shared).isEmpty() || isInOperand(shared, aggregation))
                        .toList());
        List<Aggregate> aggregates = new ArrayList<>();
        aggregation.keys().stream()
                .filter(key -> SparkTypes.hasElements(key.dataType()))
                .forEach(key -> aggregates.add(Aggregate.pickBy(
                        PickOrder.FIRST, Aggregate.marks(Constant.TRUE), stage.output(stage.term(key)))));
        for (Aggregation.Applied applied : aggregation.functions()) {
            aggregates.addAll(
                    applied.merges()
                            ? ruleOf(applied)
                                    .overBuffers(
                                            applied.function(),
                                            new AggregateRule.Buffers(
                                                    applied.inputBuffer().stream()
                                                            .map(stage::term)
                                                            .toList(),
                                                    stage::output))
                            : overRows(applied, stage));
        }
        List<Expr> keys = stage.keyParts(aggregation.keys());
        return new AggregatePlan(stage.inputs(), stage.steps(), keys, aggregates, aggregation.mostHashedKeys() > 0);
    }

    private static boolean isInOperand(Expression expression, Aggregation aggregation) {
        return aggregation.functions().stream()
                .anyMatch(applied -> applied.function().exists(expression::semanticEquals));
    }

    /** The buffer of a function that reads rows. */
    static List<Aggregate> overRows(Aggregation.Applied applied, StageTranslator stage) {
        Optional<Expr> filter = applied.filter()
                .map(condition -> Expr.test(Logic.IS_SAME, (Expr) stage.term(condition), Constant.TRUE));
        return ruleOf(applied)
                .overRows(
                        applied.function(),
                        new AggregateRule.Rows(
                                operand -> stage.termWhere(filter.orElse(Constant.TRUE), operand),
                                filter,
                                stage::output));
    }

    private static AggregateRule<?> ruleOf(Aggregation.Applied applied) {
        return AggregateRules.find(applied.function()).orElseThrow();
    }

    /**
     * The select from the {@link GroupStates} to the aggregate's output. Empty if they are the output.
     */
    public static Optional<SelectPlan> finish(Aggregation aggregation, boolean subqueriesHaveRun) {
        GroupStates states = GroupStates.of(aggregation);
        if (aggregation.givesBuffers() && states.toBuffers().isEmpty()) {
            return Optional.empty();
        }
        List<ColumnType> types = SparkTypes.carriers(Chains.typesOf(Scala.seq(states.columns())));
        StageTranslator stage = new StageTranslator(List.of(), subqueriesHaveRun);
        stage.define(Scala.seq(states.columns()), Input.columns(types, 0, Position.ROW));
        if (aggregation.givesBuffers()) {
            return Optional.of(new SelectPlan(
                    types,
                    List.of(),
                    Output.allOf(states.buffers(true).stream().map(stage::term).toList())));
        }
        stage.define(
                Scala.seq(aggregation.keyColumns()),
                states.keys().stream().map(stage::term).toList());
        List<Term> values = new ArrayList<>();
        for (Aggregation.Applied applied : aggregation.functions()) {
            values.add(valueOf(
                    applied,
                    states.ofFunctions().get(values.size()).stream()
                            .map(stage::term)
                            .toList(),
                    stage));
        }
        stage.define(aggregation.operator().aggregateAttributes(), values);
        List<Expression> results = results(aggregation);
        if (!SparkEvaluationOrder.isWholeStage(aggregation.plan())) {
            SparkEvaluationOrder.sharedFallible(results).forEach(stage::computed);
        }
        List<Output> outputs =
                results.stream().map(result -> Output.of(stage.term(result), 0)).toList();
        return Optional.of(new SelectPlan(types, stage.steps(), outputs));
    }

    private static Term valueOf(Aggregation.Applied applied, List<Term> states, StageTranslator stage) {
        return applied.list()
                .map(list -> list.result((Term.ListTerm) states.get(0)))
                .orElseGet(() -> {
                    stage.define(Scala.seq(Scala.list(applied.function().aggBufferAttributes())), states);
                    return stage.computed(evaluation(applied.function()));
                });
    }

    private static List<Expression> results(Aggregation aggregation) {
        return Scala.list(aggregation.operator().resultExpressions()).stream()
                .map(Expression.class::cast)
                .toList();
    }

    /**
     * The expression that gives a function's result from its buffer. A pivot's result is an array of the buffer's
     * columns.
     */
    private static Expression evaluation(AggregateFunction function) {
        return function instanceof DeclarativeAggregate declarative
                ? declarative.evaluateExpression()
                : new CreateArray(Scala.<Expression>seq(Scala.list(function.aggBufferAttributes())));
    }
}
