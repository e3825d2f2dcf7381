package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.aggregate.AggregatePlan;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.execution.SparkPlan;

/** Turns one of Spark's aggregates, with the chain of operators beneath it, into plans for the device. */
public final class AggregateTranslator {
    private AggregateTranslator() {}

    /** Says why an aggregate cannot be translated, leaving aside its {@link #resultObstacle}. */
    public static Optional<String> obstacle(Aggregation aggregation) {
        if (aggregation.operator().isStreaming()) {
            return Optional.of("it keeps the state of a stream");
        }
        return Stream.concat(
                        aggregation.functions().stream().map(applied -> obstacle(applied, !aggregation.givesBuffers())),
                        aggregation.keys().stream().map(Translator::keyObstacle))
                .flatMap(Optional::stream)
                .findFirst();
    }

    static Optional<String> obstacle(Aggregation.Applied applied, boolean givesResult) {
        AggregateFunction function = applied.function();
        Optional<AggregateRule<?>> rule = AggregateRules.find(function);
        if (rule.isEmpty()) {
            return Optional.of(function.prettyName() + " is not supported");
        }
        List<Expression> computed = new ArrayList<>();
        if (!applied.merges()) {
            computed.addAll(Scala.list(function.children()));
            applied.filter().ifPresent(computed::add);
        }
        if (givesResult) {
            computed.add(evaluation(function));
        }
        return Scala.list(function.aggBufferAttributes()).stream()
                .flatMap(column -> flatness(column, function.prettyName()).stream())
                .findFirst()
                .or(() -> computed.stream()
                        .flatMap(expression -> Translator.obstacle(expression).stream())
                        .findFirst())
                .or(() -> applied.merges()
                        ? Optional.empty()
                        : rule.get().obstacleOf(function).map(reason -> function.prettyName() + ": " + reason));
    }

    private static Optional<String> flatness(Expression value, String user) {
        return SparkTypes.scalar(value.dataType()).isPresent()
                ? Optional.empty()
                : Optional.of(user + ": the type " + value.dataType().catalogString() + " is not supported here");
    }

    /** Says why the expressions over the functions' values cannot be translated. */
    public static Optional<String> resultObstacle(Aggregation aggregation) {
        return results(aggregation).stream()
                .flatMap(result -> Translator.obstacle(result).stream())
                .findFirst()
                .or(() -> finish(aggregation, false).flatMap(SelectPlan::excess));
    }

    /** Translates operators that have no obstacle, the last of which is an aggregate. */
    public static AggregatePlan translate(List<SparkPlan> bottomUp, boolean subqueriesHaveRun) {
        StageTranslator stage = StageTranslator.beneath(bottomUp, subqueriesHaveRun);
        bottomUp.subList(0, bottomUp.size() - 1).forEach(stage::add);
        Aggregation aggregation = new Aggregation(bottomUp.get(bottomUp.size() - 1));
        List<Expression> updates = new ArrayList<>();
        List<Aggregate> aggregates = new ArrayList<>();
        for (Aggregation.Applied applied : aggregation.functions()) {
            if (applied.merges()) {
                aggregates.addAll(
                        ruleOf(applied).overBuffers(applied.function(), stage.scalars(applied.inputBuffer())));
            } else {
                aggregates.addAll(overRows(applied, stage));
                updates.addAll(Aggregation.firstUpdate(applied));
            }
        }
        // The expressions with no translation are the buffer's additions, which cannot fail for one row.
        SparkEvaluationOrder.sharedFallible(updates).stream()
                .filter(shared -> Translator.obstacle(shared).isEmpty())
                .forEach(stage::computed);
        return new AggregatePlan(stage.inputs(), stage.steps(), stage.scalars(aggregation.keys()), aggregates);
    }

    /** The buffer of a function that reads rows. */
    static List<Aggregate> overRows(Aggregation.Applied applied, StageTranslator stage) {
        Optional<Expr> filter = applied.filter()
                .map(condition -> Expr.test(Logic.IS_SAME, (Expr) stage.term(condition), Constant.TRUE));
        return ruleOf(applied).overRows(applied.function(), new AggregateRule.Rows(stage::term, filter));
    }

    private static AggregateRule<?> ruleOf(Aggregation.Applied applied) {
        return AggregateRules.find(applied.function()).orElseThrow();
    }

    /**
     * The select from keys and buffers to the aggregate's output. Empty if the output is the keys and buffers
     * themselves.
     */
    public static Optional<SelectPlan> finish(Aggregation aggregation, boolean subqueriesHaveRun) {
        if (aggregation.givesBuffers()) {
            return Optional.empty();
        }
        List<Attribute> columns = new ArrayList<>(aggregation.keyColumns());
        aggregation
                .functions()
                .forEach(applied -> columns.addAll(Scala.list(applied.function().aggBufferAttributes())));
        List<ColumnType> types = new ArrayList<>();
        Map<ExprId, Term> inputs = new HashMap<>();
        for (Attribute column : columns) {
            ColumnType type = SparkTypes.carrier(column.dataType());
            inputs.putIfAbsent(column.exprId(), Input.column(type, types.size()));
            types.add(type);
        }
        StageTranslator stage = new StageTranslator(List.of(), subqueriesHaveRun);
        stage.define(inputs);
        stage.define(
                aggregation.operator().aggregateAttributes(),
                aggregation.functions().stream()
                        .map(applied -> stage.computed(evaluation(applied.function())))
                        .toList());
        List<Expression> results = results(aggregation);
        if (!SparkEvaluationOrder.isWholeStage(aggregation.plan())) {
            SparkEvaluationOrder.sharedFallible(results).forEach(stage::computed);
        }
        List<Output> outputs =
                results.stream().map(result -> Output.of(stage.term(result), 0)).toList();
        return Optional.of(new SelectPlan(types, stage.steps(), outputs));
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
