package dev.sparkwebgpu.planner.translate;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.HostAnswer;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.op.join.Probe;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.Step;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.HostExpression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LeafExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.types.DataType;

/**
 * Translates the expressions of one stage so that the host answers where kernels cannot, as {@link HostAnswer} describes.
 *
 * <p>The host evaluates a whole expression of an operator, so Spark's own code decides which branches a row takes. A part that is evaluated for every row anyway is taken by itself, and the rest stays in kernels.
 */
final class HostCalls {
    // Each costs the driver some work for every run of the stage. A row that any further one doubts replays its batch.
    private static final int MOST_WITH_KERNELS = 64;

    /** An expression as the host evaluates it, over the values of its attributes, for the rows that pass a guard. */
    private record Request(Expression bound, List<Expr> inputs, Expr guard) {}

    private final Map<ExprId, Term> attributes;
    private final boolean isFinal;
    private final int firstColumn;
    private final List<ColumnType> columns = new ArrayList<>();
    private final List<HostCall> calls = new ArrayList<>();
    private final Map<Request, Term> translated = new HashMap<>();
    private final Map<Expression, Expression> shared = new HashMap<>();
    private int withKernels;

    /**
     * @param attributes the stage's own map, which this reads and adds to
     * @param isFinal whether the stage is about to run. Until then its subqueries have no values, and doubts are of no interest
     * @param firstColumn the number of the first column of answers
     */
    HostCalls(Map<ExprId, Term> attributes, boolean isFinal, int firstColumn) {
        this.attributes = attributes;
        this.isFinal = isFinal;
        this.firstColumn = firstColumn;
    }

    /** Where an expression is evaluated: after so many fan-outs, for the rows for which a guard is true. */
    record Place(int fanOuts, Expr guard) {}

    Term translate(Expression expression, Place place) {
        Expression value = expression instanceof Alias alias ? alias.child() : expression;
        if (!shared.isEmpty()) {
            value = value.transformDown(Scala.everywhere(part -> shared.getOrDefault(part.canonicalized(), part)));
        }
        Translator translator = new Translator(attributes, isFinal);
        Term term = translator.translate(value);
        if (translator.isComplete() && (!isFinal || value instanceof LeafExpression)) {
            return term;
        }
        if (translator.isComplete() && !isConstructor(value)) {
            return withDoubtsAnswered(value, term, place);
        }
        Expression rest = withPartsApart(value, place);
        translator = new Translator(attributes, isFinal);
        term = translator.translate(rest);
        return translator.isComplete()
                ? withDoubtsAnswered(rest, term, place)
                : answered(rest, term, place, Blockers.in(rest));
    }

    /** Lets the expressions that follow reuse one that has no kernel, as Spark's code does with a common subexpression. */
    void share(Expression expression, Term term) {
        shared.put(expression.canonicalized(), column(expression, term));
    }

    void forgetShared() {
        shared.clear();
    }

    private static boolean isConstructor(Expression expression) {
        return expression instanceof CreateNamedStruct || expression instanceof CreateArray;
    }

    /** Replaces by columns the parts that are evaluated for every row and have no kernel, and the parts of a struct or an array. */
    private Expression withPartsApart(Expression expression, Place place) {
        if (Blockers.ofNode(expression).isPresent()) {
            return expression;
        }
        List<Expression> children = Scala.list(expression.children());
        for (int index = 0; index < children.size(); index++) {
            Expression child = children.get(index);
            if (child instanceof LeafExpression || Blockers.isObject(child)) {
                continue;
            }
            boolean isEvaluated = SparkEvaluationOrder.alwaysEvaluates(expression, index)
                    && Blockers.operandsOf(expression).contains(child);
            if (isConstructor(expression)
                    || (isEvaluated && Blockers.ofNode(child).isPresent())) {
                children.set(index, column(child, translate(child, place)));
            } else if (isEvaluated && Blockers.in(child).isPresent()) {
                children.set(index, withPartsApart(child, place));
            }
        }
        return expression.withNewChildren(Scala.seq(children));
    }

    private Attribute column(Expression value, Term term) {
        Attribute column =
                Chains.alias(value, "value", NamedExpression.newExprId()).toAttribute();
        attributes.put(column.exprId(), term);
        return column;
    }

    private Term withDoubtsAnswered(Expression expression, Term term, Place place) {
        // A list that is chosen between two would lose its faster way to the elements.
        boolean isPlain = !(term instanceof Term.ListTerm list && list.transposed() != null);
        if (!isFinal || !isPlain || withKernels == MOST_WITH_KERNELS || !Translator.mayDoubt(expression)) {
            return term;
        }
        withKernels++;
        return answered(expression, term, place, Optional.empty());
    }

    private Term answered(Expression expression, Term kernels, Place place, Optional<String> blockers) {
        List<Attribute> read = Scala.list(expression.references().toSeq());
        List<Term> inputs = termsOf(read);
        Expression bound = Chains.bound(expression, read);
        return translated.computeIfAbsent(
                new Request(
                        bound.canonicalized(),
                        Output.allOf(inputs).stream().flatMap(Output::exprs).toList(),
                        place.guard()),
                request -> {
                    List<Expr> key = positions(place.fanOuts());
                    int keyColumn = addColumns(expression.dataType());
                    Expr index = HostAnswer.index(keyColumn, key);
                    List<Step> choice = List.of(new Step.Keep(place.guard()), keepDoubted(kernels.witness()));
                    calls.add(new HostCall(
                            bound,
                            read,
                            inputs,
                            key,
                            choice,
                            index,
                            Integer.MAX_VALUE,
                            false,
                            blockers,
                            Blockers.nameOf(expression)));
                    Term answer = Translator.input(expression.dataType(), keyColumn + 1, index);
                    return HostAnswer.orKernels(index, answer, kernels, calls.size() - 1);
                });
    }

    /**
     * The rows of a join's table that have the current row's keys.
     *
     * @param defineAt makes the table's attributes read one of its rows
     * @param untilTrue whether Spark tests no row after the first that meets the condition
     */
    record Matches(Probe probe, Consumer<Expr> defineAt, boolean untilTrue) {}

    /**
     * Translates a condition that a kernel tests in a loop over a join's matches. The key of an answer ends in the table's row.
     *
     * @param step the number of the stage's steps before the join
     * @return the condition at any row of the table
     */
    UnaryOperator<Expr> overMatches(Expression condition, Matches matches, int fanOuts, int step) {
        UnaryOperator<Expr> kernels = row -> {
            matches.defineAt().accept(row);
            return (Expr) new Translator(attributes, isFinal).translate(condition);
        };
        Function<Expr, List<Expr>> keyAt = row ->
                Stream.concat(positions(fanOuts).stream(), Stream.of(row)).toList();
        Probe probe = matches.probe();
        Expr eachRow = probe.row(Position.of(fanOuts));
        Optional<String> blockers = Blockers.in(condition);
        List<Step> choice = new ArrayList<>(List.of(new Step.FanOut(probe.count(), probe.start())));
        if (!matches.untilTrue()) {
            choice.add(keepDoubted(kernels.apply(eachRow)));
        } else if (blockers.isEmpty()) {
            // The host then gets all of a row's matches, since it must see where Spark would stop.
            choice.add(0, keepDoubted(probe.anyRow(kernels)));
        }
        matches.defineAt().accept(eachRow);
        List<Attribute> read = Scala.list(condition.references().toSeq());
        int keyColumn = addColumns(condition.dataType());
        int number = calls.size();
        calls.add(new HostCall(
                Chains.bound(condition, read),
                read,
                termsOf(read),
                keyAt.apply(eachRow),
                choice,
                HostAnswer.index(keyColumn, keyAt.apply(eachRow)),
                step,
                matches.untilTrue(),
                blockers,
                Blockers.nameOf(condition)));
        return row -> {
            Expr index = HostAnswer.index(keyColumn, keyAt.apply(row));
            return (Expr) HostAnswer.orKernels(
                    index, Translator.input(condition.dataType(), keyColumn + 1, index), kernels.apply(row), number);
        };
    }

    private List<Term> termsOf(List<Attribute> read) {
        return read.stream()
                .map(column -> requireNonNull(attributes.get(column.exprId())))
                .toList();
    }

    /** The row's number in the batch, and its position in each fan-out. */
    private static List<Expr> positions(int fanOuts) {
        return IntStream.range(-1, fanOuts).mapToObj(Position::of).toList();
    }

    private static Step keepDoubted(Expr value) {
        return new Step.Keep(Expr.test(HostAnswer.IS_DOUBTED, value));
    }

    /** Adds a column of keys and a column of answers, and returns the number of the first. */
    private int addColumns(DataType type) {
        int keyColumn = firstColumn + ColumnType.flatCount(columns);
        columns.addAll(List.of(Primitive.INT, SparkTypes.inputCarrier(type)));
        return keyColumn;
    }

    /** The columns of answers, which follow all other inputs. */
    List<ColumnType> columns() {
        return List.copyOf(columns);
    }

    /** The expressions of a finished stage. */
    List<HostExpression> expressions(List<ColumnType> inputs, List<Step> steps) {
        return HostCall.expressionsOf(calls, inputs, steps);
    }
}
