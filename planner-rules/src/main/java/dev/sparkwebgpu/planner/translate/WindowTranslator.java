package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.aggregate.PickOrder;
import dev.sparkwebgpu.kernels.op.window.Bound;
import dev.sparkwebgpu.kernels.op.window.FrameBuffers;
import dev.sparkwebgpu.kernels.op.window.WindowColumns;
import dev.sparkwebgpu.kernels.op.window.WindowFrame;
import dev.sparkwebgpu.kernels.op.window.WindowPlan;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/** Turns a {@link WindowChain} into a plan for the device. */
public final class WindowTranslator {
    private final List<Attribute> input;
    private final boolean subqueriesHaveRun;
    private final StageTranslator stage;
    private final WindowColumns columns;

    private WindowTranslator(WindowChain chain, boolean subqueriesHaveRun) {
        this.subqueriesHaveRun = subqueriesHaveRun;
        input = Scala.list(chain.input().output());
        stage = new StageTranslator(input, subqueriesHaveRun);
        columns = new WindowColumns(
                stage.inputs(), stage.keyParts(chain.partitionKeys()), stage.keyParts(chain.orderKeys()));
    }

    /** Says why a window or a group limit cannot be translated. */
    public static Optional<String> obstacle(SparkPlan operator) {
        Stream<Optional<String>> ofKeys = new WindowChain(List.of(operator))
                .order().stream().map(SortOrder::child).map(WindowTranslator::keyObstacle);
        return Blockers.all(Stream.concat(ofKeys, functionObstacles(operator)));
    }

    private static Optional<String> keyObstacle(Expression key) {
        return Translator.keyObstacle(key)
                .or(() -> Optional.of("a key can fail").filter(reason -> Translator.mayFail(key)));
    }

    private static Stream<Optional<String>> functionObstacles(SparkPlan operator) {
        if (operator instanceof WindowExec window) {
            return Stream.concat(
                    WindowChain.calls(window).stream().map(WindowRules::obstacle),
                    Scala.list(results(window, WindowTranslator::standIn).expressions()).stream()
                            .map(Translator::obstacle));
        }
        Expression function = ((WindowGroupLimitExec) operator).rankLikeFunction();
        return Stream.of(Optional.of(function.prettyName() + " is not supported")
                .filter(reason -> WindowRules.rankingOf(function).isEmpty()));
    }

    /** Translates operators that have no obstacle. */
    public static WindowPlan translate(List<SparkPlan> bottomUp, boolean subqueriesHaveRun) {
        WindowChain chain = new WindowChain(bottomUp);
        WindowTranslator translator = new WindowTranslator(chain, subqueriesHaveRun);
        chain.windows().forEach(translator::add);
        chain.above().forEach(translator.stage::add);
        return translator.columns.plan(
                translator.stage.steps(), translator.stage.outputsOf(bottomUp.get(bottomUp.size() - 1)));
    }

    private void add(SparkPlan operator) {
        if (operator instanceof WindowGroupLimitExec limit) {
            Expr rank =
                    columns.rank(WindowRules.rankingOf(limit.rankLikeFunction()).orElseThrow());
            stage.keep(Expr.test(Comparison.LESS_OR_EQUAL, rank, Constant.ofInt(limit.limit())));
        } else {
            stage.add(results((WindowExec) operator, call -> {
                Attribute value = standIn(call);
                stage.define(Map.of(value.exprId(), stage.checked(term(call))));
                return value;
            }));
        }
    }

    /** The window's output expressions as a projection, with each window function replaced by an attribute. */
    private static ProjectExec results(WindowExec window, Function<WindowExpression, Attribute> values) {
        List<NamedExpression> results = new ArrayList<>();
        for (NamedExpression column : Scala.list(window.windowExpression())) {
            results.add((NamedExpression) ((Expression) column)
                    .transformDown(Scala.everywhere(
                            part -> part instanceof WindowExpression call ? values.apply(call) : part)));
        }
        return new ProjectExec(Scala.seq(results), window.child());
    }

    private static Attribute standIn(WindowExpression call) {
        return Chains.alias(call, "value", NamedExpression.newExprId()).toAttribute();
    }

    private Term term(WindowExpression call) {
        Expression function = call.windowFunction();
        if (function instanceof AggregateExpression aggregate) {
            return overFrame(aggregate, WindowFrames.of(call, stage::term));
        }
        if (function instanceof NthValue nth) {
            WindowFrame frame = WindowFrames.of(call, stage::term);
            return nth.ignoreNulls()
                    ? picked(PickOrder.FIRST, nth.input(), frame)
                    : columns.nth(frame, (int) WindowRules.offsetOf(nth) - 1, row -> (Expr) at(row, nth.input()));
        }
        if (function instanceof FrameLessOffsetWindowFunction offset) {
            return neighbour(
                    offset, (Bound.Offset) WindowFrames.of(call, stage::term).lower());
        }
        return WindowRules.rankingOf(function)
                .map(columns::rank)
                .orElseGet(() -> new Distributions(columns).of(function));
    }

    /** The value of {@code lag} or {@code lead}. */
    private Term neighbour(FrameLessOffsetWindowFunction function, Bound.Offset offset) {
        Term fallback = stage.term(WindowRules.defaultOf(function));
        if (!function.ignoreNulls()) {
            Expr row = columns.rowAt(offset);
            return Terms.ifElse(Terms.isPresent(row), at(row, function.input()), fallback);
        }
        Expr nearest = offset.rows() < 0
                ? picked(PickOrder.LAST, function.input(), new WindowFrame(Bound.Edge.PARTITION, offset))
                : picked(PickOrder.FIRST, function.input(), new WindowFrame(offset, Bound.Edge.PARTITION));
        return Terms.ifElse(Terms.isPresent(nearest), nearest, fallback);
    }

    private Term at(Expr row, Expression value) {
        StageTranslator there = new StageTranslator(List.of(), subqueriesHaveRun);
        there.define(Translator.inputs(input, 0, row));
        return there.term(value);
    }

    private Expr picked(PickOrder order, Expression value, WindowFrame frame) {
        return new FrameBuffers(columns, frame)
                .of(Aggregate.pick(order, (Expr) stage.term(value)))
                .get(0);
    }

    private Term overFrame(AggregateExpression aggregate, WindowFrame frame) {
        DeclarativeAggregate function = (DeclarativeAggregate) aggregate.aggregateFunction();
        FrameBuffers frames = new FrameBuffers(columns, frame);
        List<Expr> buffer = new ArrayList<>();
        AggregateTranslator.overRows(WindowRules.applied(aggregate), stage)
                .forEach(part -> buffer.addAll(frames.of(part)));
        List<Term> values = new ArrayList<>();
        for (Expr initial : stage.scalars(Scala.list(function.initialValues()))) {
            Expr value = buffer.get(values.size());
            values.add(stage.checked(Expr.of(Conditional.COALESCE, value.type(), value, initial)));
        }
        stage.define(Scala.seq(Scala.list(function.aggBufferAttributes())), values);
        return stage.term(function.evaluateExpression());
    }
}
