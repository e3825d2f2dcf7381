package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.Step;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Explode;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.PosExplode;
import org.apache.spark.sql.catalyst.expressions.Stack;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.HashJoin;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Turns a chain of Spark operators into one select, whose expressions are all over the chain's input. */
public final class StageTranslator {
    private static final Expr ONE = Constant.ofInt(1);

    private final boolean subqueriesHaveRun;
    private final Map<ExprId, Term> attributes;
    private final List<Step> steps = new ArrayList<>();
    private final List<ColumnType> inputs;
    private int fanOuts;
    private int joins;

    StageTranslator(List<Attribute> input, boolean subqueriesHaveRun) {
        this.subqueriesHaveRun = subqueriesHaveRun;
        attributes = Translator.inputs(input);
        inputs = new ArrayList<>(carriersOf(input));
    }

    /** A translator over the input of a chain. */
    static StageTranslator beneath(List<SparkPlan> bottomUp, boolean subqueriesHaveRun) {
        return new StageTranslator(Scala.list(Chains.below(bottomUp.get(0)).output()), subqueriesHaveRun);
    }

    /** Whether operators of this kind can be part of a stage. */
    public static boolean isCandidate(SparkPlan plan) {
        return plan instanceof FilterExec
                || plan instanceof ProjectExec
                || plan instanceof ExpandExec
                || plan instanceof GenerateExec
                || plan instanceof HashJoin;
    }

    /** Says why a candidate cannot be translated. */
    public static Optional<String> obstacle(SparkPlan operator) {
        if (operator instanceof HashJoin join) {
            return JoinTranslator.obstacle(join);
        }
        List<Expression> expressions = Scala.list(operator.expressions());
        if (operator instanceof GenerateExec generate) {
            Expression generator = (Expression) generate.generator();
            if (!(generator instanceof Stack
                    || generator instanceof Explode
                    || generator instanceof PosExplode
                    || generator instanceof Inline)) {
                return Optional.of(generator.prettyName() + " is not supported");
            }
            expressions = Scala.list(generator.children());
            DataType first = expressions.get(0).dataType();
            if (SparkTypes.isOpaque(first)) {
                return Optional.of(
                        generator.prettyName() + ": the type " + first.catalogString() + " is not supported here");
            }
        }
        return expressions.stream()
                .flatMap(expression -> Translator.obstacle(expression).stream())
                .findFirst();
    }

    /** Translates operators that have no {@link #obstacle}. */
    public static SelectPlan translate(List<SparkPlan> bottomUp, boolean subqueriesHaveRun) {
        StageTranslator stage = beneath(bottomUp, subqueriesHaveRun);
        bottomUp.forEach(stage::add);
        return new SelectPlan(stage.inputs(), stage.steps(), stage.outputsOf(bottomUp.get(bottomUp.size() - 1)));
    }

    List<Output> outputsOf(SparkPlan top) {
        return Scala.list(top.output()).stream()
                .map(attribute -> Output.of(term(attribute), fanOuts))
                .toList();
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

    List<ColumnType> inputs() {
        return List.copyOf(inputs);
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
        SparkEvaluationOrder.sharedFallible(operator).forEach(this::computed);
        if (operator instanceof FilterExec filter) {
            SparkEvaluationOrder.testsInOrder(filter).forEach(test -> keep((Expr) term(test)));
        } else if (operator instanceof HashJoin join) {
            new JoinTranslator(this, join).add(joins++);
        } else if (operator instanceof ProjectExec project) {
            define(
                    project.output(),
                    Scala.list(project.projectList()).stream()
                            .map(column -> computed((Expression) column))
                            .toList());
        } else if (operator instanceof ExpandExec expand) {
            List<List<Term>> rows = Scala.list(expand.projections()).stream()
                    .map(row -> Scala.list(row).stream().map(this::term).toList())
                    .toList();
            define(expand.output(), fanOutTo(rows));
        } else {
            GenerateExec generate = (GenerateExec) operator;
            define(
                    generate.generatorOutput(),
                    generate.generator() instanceof Stack stack ? stack(stack, generate) : explode(generate));
        }
    }

    private List<Term> stack(Stack stack, GenerateExec generate) {
        List<Expression> operands = Scala.list(stack.children());
        List<Term> values = operands.stream().skip(1).map(this::computed).toList();
        List<Attribute> columns = Scala.list(generate.generatorOutput());
        int count = (Integer) operands.get(0).eval(InternalRow.empty());
        // All rows after the last value hold only nulls, so they are translated once.
        int distinct = (int) Math.min(count, Sizes.ceilDiv(values.size(), columns.size()) + 1);
        Expr position = fanOut(Constant.ofInt(count));
        Expr row = distinct == count
                ? position
                : Expr.of(Conditional.LEAST, Primitive.INT, position, Constant.ofInt(distinct - 1));
        return columnsOf(
                row,
                distinct,
                columns.size(),
                (at, column) -> at * columns.size() + column < values.size()
                        ? values.get(at * columns.size() + column)
                        : Terms.nullOf(SparkTypes.carrier(columns.get(column).dataType())));
    }

    private List<Term> fanOutTo(List<List<Term>> rows) {
        Expr position = fanOut(Constant.ofInt(rows.size()));
        return columnsOf(
                position,
                rows.size(),
                rows.get(0).size(),
                (row, column) -> rows.get(row).get(column));
    }

    private List<Term> columnsOf(Expr row, int rows, int columns, BiFunction<Integer, Integer, Term> cell) {
        return IntStream.range(0, columns)
                .mapToObj(column -> checked(Terms.choose(
                        row,
                        IntStream.range(0, rows)
                                .mapToObj(at -> cell.apply(at, column))
                                .toList())))
                .toList();
    }

    private List<Term> explode(GenerateExec generate) {
        Expression generator = (Expression) generate.generator();
        Term.ListTerm list = (Term.ListTerm) term(generator.children().head());
        Expr position =
                fanOut(generate.outer() ? Expr.of(Conditional.GREATEST, Primitive.INT, list.size(), ONE) : list.size());
        Term element = Requirement.assumed(list.element().apply(position));
        List<Term> columns;
        if (generator instanceof Inline) {
            columns = IntStream.range(0, generate.generatorOutput().size())
                    .mapToObj(field -> Terms.field(element, field))
                    .toList();
        } else {
            columns = generator instanceof PosExplode ? List.of(position, element) : List.of(element);
        }
        Expr exists = Expr.test(Comparison.LESS, position, Requirement.assumed(list.size()));
        return generate.outer()
                ? columns.stream().map(column -> Terms.onlyIf(exists, column)).toList()
                : columns;
    }

    private Expr fanOut(Expr copies) {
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

    Term term(Expression expression) {
        Translation translation = new Translator(attributes, subqueriesHaveRun).translate(expression);
        if (translation instanceof Translation.Supported supported) {
            return supported.term();
        }
        throw new IllegalStateException("A stage was planned with " + translation);
    }
}
