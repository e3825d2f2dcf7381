package dev.sparkwebgpu.planner.translate;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.Step;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import dev.sparkwebgpu.runtime.task.HostExpression;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Turns a chain of Spark operators into one select, whose expressions are all over the chain's input. */
public final class StageTranslator {

    private final boolean subqueriesHaveRun;
    private final Map<ExprId, Term> attributes;
    private final List<Step> steps = new ArrayList<>();
    private final List<ColumnType> inputs;
    private final @Nullable HostCalls host;
    // Columns with no kernel that Spark's generated code has not yet had to evaluate.
    private final Set<ExprId> putOff = new HashSet<>();

    private int fanOuts;
    private int joins;

    /** A translator for expressions that all have kernels. A row that a kernel doubts flags its batch. */
    StageTranslator(List<Attribute> input, boolean subqueriesHaveRun) {
        this(input, subqueriesHaveRun, OptionalInt.empty());
    }

    private StageTranslator(List<Attribute> input, boolean subqueriesHaveRun, OptionalInt firstAnswer) {
        this.subqueriesHaveRun = subqueriesHaveRun;
        attributes = Translator.inputs(input);
        inputs = new ArrayList<>(carriersOf(input));
        host = firstAnswer.isPresent() ? new HostCalls(attributes, subqueriesHaveRun, firstAnswer.getAsInt()) : null;
    }

    /** A translator over the input of a chain, which has the host evaluate what kernels cannot. */
    public static StageTranslator beneath(List<SparkPlan> bottomUp, boolean subqueriesHaveRun) {
        List<Attribute> input = Scala.list(Chains.below(bottomUp.get(0)).output());
        int tableColumns = bottomUp.stream()
                .mapToInt(operator ->
                        TableJoin.of(operator).map(JoinTranslator::columnsOf).orElse(0))
                .sum();
        return new StageTranslator(
                input, subqueriesHaveRun, OptionalInt.of(ColumnType.flatCount(carriersOf(input)) + tableColumns));
    }

    /** A translator over the input of a chain that uses kernels alone. */
    public static StageTranslator withoutHost(List<SparkPlan> bottomUp) {
        return new StageTranslator(Scala.list(Chains.below(bottomUp.get(0)).output()), true);
    }

    /** Whether operators of this kind become steps of a select. */
    public static boolean isCandidate(SparkPlan plan) {
        return isRowByRow(plan) || TableJoin.of(plan).isPresent();
    }

    /** Whether an operator has one child, and gives rows for each of its rows by itself. */
    public static boolean isRowByRow(SparkPlan plan) {
        return plan instanceof FilterExec
                || plan instanceof ProjectExec
                || plan instanceof ExpandExec
                || plan instanceof GenerateExec;
    }

    /** Says why a candidate cannot be translated. */
    public static Optional<String> obstacle(SparkPlan operator) {
        if (operator instanceof BaseJoinExec join) {
            return JoinTranslator.obstacle(join);
        }
        if (operator instanceof GenerateExec generate) {
            return FanOutTranslator.obstacle(generate);
        }
        return Blockers.all(Scala.list(operator.expressions()).stream()
                .map(expression -> HostEvaluation.obstacle(operator, expression)));
    }

    /** Translates operators that have no {@link #obstacle}. */
    public SelectPlan translate(List<SparkPlan> bottomUp) {
        bottomUp.forEach(this::add);
        List<Output> outputs = outputsOf(bottomUp.get(bottomUp.size() - 1));
        return new SelectPlan(inputs(), steps(), outputs);
    }

    /** What the host evaluates for all that has been translated. The subqueries must have run. */
    public List<HostExpression> hostExpressions() {
        return host == null ? List.of() : host.expressions(inputs(), steps());
    }

    List<Output> outputsOf(SparkPlan top) {
        return Scala.list(top.output()).stream()
                .map(attribute -> output(term(attribute)))
                .toList();
    }

    Output output(Term term) {
        return Output.of(term, fanOuts);
    }

    /**
     * Returns the select with its output converted to {@link SparkTypes#inputCarriers}, so that another program can
     * read it.
     */
    public static SelectPlan asInput(SelectPlan plan) {
        return new SelectPlan(
                plan.inputs(),
                plan.steps(),
                plan.outputs().stream()
                        .map(output ->
                                output.type() instanceof FixedPoint decimal && decimal.register() == Register.LONG
                                        ? Output.of(Expr.of(Conversion.REINTERPRET, Primitive.LONG, output.value()), 0)
                                        : output)
                        .toList());
    }

    static List<ColumnType> carriersOf(List<Attribute> input) {
        return SparkTypes.inputCarriers(input.stream().map(Attribute::dataType).toList());
    }

    /** Is complete only once all expressions are translated, since the host's answers are inputs too. */
    List<ColumnType> inputs() {
        return host == null
                ? List.copyOf(inputs)
                : Stream.concat(inputs.stream(), host.columns().stream()).toList();
    }

    /** Adds columns to the input, and returns the number of the first. */
    int addInputs(List<ColumnType> types) {
        int first = ColumnType.flatCount(inputs);
        inputs.addAll(types);
        return first;
    }

    void keep(Expr condition) {
        steps.add(new Step.Keep(condition));
    }

    List<Step> steps() {
        return List.copyOf(steps);
    }

    void add(SparkPlan operator) {
        begin(operator, SparkEvaluationOrder.sharedFallible(operator));
        if (operator instanceof FilterExec filter) {
            for (Expression test : SparkEvaluationOrder.testsInOrder(filter)) {
                evaluatePutOff(test.references());
                keep((Expr) term(test));
            }
        } else if (operator instanceof BaseJoinExec) {
            new JoinTranslator(this, TableJoin.of(operator).orElseThrow()).add(joins++);
        } else if (operator instanceof ProjectExec project) {
            define(
                    project.output(),
                    Scala.list(project.projectList()).stream()
                            .map(column -> projected(column, project))
                            .toList());
        } else if (operator instanceof ExpandExec expand) {
            define(expand.output(), new FanOutTranslator(this).expanded(expand));
        } else {
            GenerateExec generate = (GenerateExec) operator;
            define(generate.generatorOutput(), new FanOutTranslator(this).generated(generate));
        }
    }

    /** Evaluates what Spark's code for an operator begins with: the columns that it needs, and its common subexpressions. */
    void begin(SparkPlan operator, List<Expression> shared) {
        if (!putOff.isEmpty()) {
            evaluatePutOff(
                    SparkEvaluationOrder.isWholeStage(operator)
                            ? ((CodegenSupport) operator).usedInputs()
                            : operator.inputSet());
        }
        if (host != null) {
            host.forgetShared();
        }
        evaluateShared(shared);
    }

    void evaluateShared(List<Expression> shared) {
        for (Expression expression : shared) {
            if (host == null || Translator.obstacle(expression).isEmpty()) {
                computed(expression);
            } else if (!Blockers.isObject(expression)) {
                host.share(expression, computed(expression));
            }
        }
    }

    private void evaluatePutOff(AttributeSet columns) {
        Scala.list(columns).stream()
                .filter(column -> putOff.remove(column.exprId()))
                .forEach(column -> checked(term(column)));
    }

    /** Spark's generated code evaluates a column at its first use, so a user's function never sees a row that is dropped before. */
    private Term projected(NamedExpression column, ProjectExec project) {
        Expression value = (Expression) column;
        boolean isRenaming = (value instanceof Alias alias ? alias.child() : value) instanceof Attribute read
                && putOff.contains(read.exprId());
        if (!isRenaming) {
            evaluatePutOff(value.references());
        }
        if (host != null
                && (isRenaming || Blockers.in(value).isPresent())
                && SparkEvaluationOrder.isWholeStage(project)) {
            putOff.add(column.exprId());
            return term(value);
        }
        return computed(value);
    }

    Expr fanOut(Expr copies) {
        return fanOut(copies, null);
    }

    /** Adds a fan-out, and returns the position of a copy. */
    Expr fanOut(Expr copies, @Nullable Expr origin) {
        steps.add(new Step.FanOut(copies, origin));
        return Position.of(fanOuts++);
    }

    void define(Map<ExprId, Term> terms) {
        attributes.putAll(terms);
    }

    void define(Seq<Attribute> names, List<Term> terms) {
        Iterator<Term> remaining = terms.iterator();
        Scala.list(names).forEach(name -> attributes.put(name.exprId(), remaining.next()));
    }

    /** The term of an expression that Spark computes here, and whose errors count even if nothing uses it. */
    Term computed(Expression expression) {
        return expression instanceof Attribute ? term(expression) : checked(term(expression));
    }

    Term checked(Term term) {
        if (term.witness().mayRaise()) {
            steps.add(new Step.Check(term.witness()));
        }
        return term;
    }

    List<Expr> scalars(List<? extends Expression> expressions) {
        return expressions.stream().map(value -> (Expr) term(value)).toList();
    }

    /** The {@link KeyParts} of some keys, end to end. */
    List<Expr> keyParts(List<? extends Expression> keys) {
        return keys.stream().flatMap(key -> KeyParts.of(term(key)).stream()).toList();
    }

    Term term(Expression expression) {
        return termWhere(Constant.TRUE, expression);
    }

    /** The term of an expression that Spark evaluates only for the rows for which a condition is true. */
    Term termWhere(Expr condition, Expression expression) {
        return host == null
                ? inKernels(expression)
                : host.translate(expression, new HostCalls.Place(fanOuts, condition));
    }

    /** See {@link HostCalls#overMatches}. */
    UnaryOperator<Expr> overMatches(Expression condition, HostCalls.Matches matches) {
        return requireNonNull(host).overMatches(condition, matches, fanOuts, steps.size());
    }

    /** The term of an expression that the host cannot answer for, such as one inside a kernel's loop. */
    Term inKernels(Expression expression) {
        Translator translator = new Translator(attributes, subqueriesHaveRun);
        Term term = translator.translate(expression);
        if (!translator.isComplete()) {
            throw new IllegalStateException("A stage was planned with " + Translator.obstacle(expression));
        }
        return term;
    }
}
