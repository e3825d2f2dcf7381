package dev.sparkwebgpu.planner.translate;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.HostAnswer;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.types.DataType;

/** Translates Catalyst expressions over some attributes. A part that has no kernel becomes an {@linkplain HostAnswer#unknown unknown}. */
public final class Translator {
    private final Map<ExprId, Term> attributes;
    private final boolean subqueriesHaveRun;
    private boolean metUnknown;
    private boolean wasTooDeep;

    /** Until the subqueries have run, null stands for the value of each. */
    public Translator(Map<ExprId, Term> attributes, boolean subqueriesHaveRun) {
        this.attributes = attributes;
        this.subqueriesHaveRun = subqueriesHaveRun;
    }

    /** The terms that read these attributes from the columns of a batch. */
    public static Map<ExprId, Term> inputs(List<Attribute> columns) {
        return inputs(columns, 0, Position.ROW);
    }

    /** The terms that read these attributes at any row index, from consecutive columns that start at this number. */
    static Map<ExprId, Term> inputs(List<Attribute> columns, int firstNumber, Expr index) {
        Map<ExprId, Term> terms = new HashMap<>();
        int number = firstNumber;
        for (Attribute column : columns) {
            terms.putIfAbsent(column.exprId(), input(column.dataType(), number, index));
            number += SparkTypes.carrier(column.dataType()).flatCount();
        }
        return terms;
    }

    /** The term that reads a column of a Spark type at a row index. */
    static Term input(DataType sparkType, int number, Expr index) {
        ColumnType type = SparkTypes.carrier(sparkType);
        Term read = Input.at(SparkTypes.inputCarrier(sparkType), number, index);
        return read.type().equals(type) ? read : Expr.of(Conversion.REINTERPRET, (ScalarType) type, (Expr) read);
    }

    /** A translator for an expression by itself, as if each attribute in it were an input column. */
    private static Translator over(Expression expression) {
        return new Translator(inputs(Scala.list(expression.references().toSeq())), false);
    }

    /** Says why no kernel can compute an expression, even by itself. It names every part that has no kernel. */
    public static Optional<String> obstacle(Expression expression) {
        Translator translator = over(expression);
        Term term = translator.translate(expression);
        return translator.metUnknown ? Blockers.in(expression) : translator.excess(term);
    }

    /** Says which limit of a kernel an expression exceeds, leaving aside the parts that have no kernel. */
    static Optional<String> excess(Expression expression) {
        Translator translator = over(expression);
        return translator.excess(translator.translate(expression));
    }

    /** Whether a call, which has no lambda, would be within a kernel's limits if its operands were columns. */
    static boolean fitsAlone(FunctionRule<?> rule, Expression call) {
        List<Term> columns = Input.columns(
                rule.childrenOf(call).stream()
                        .map(operand -> SparkTypes.carrier(operand.dataType()))
                        .toList(),
                0,
                Position.ROW);
        return over(call)
                .excess(rule.translate(call, new Call(SparkTypes.carrier(call.dataType()), columns, List.of())))
                .isEmpty();
    }

    private Optional<String> excess(Term term) {
        return wasTooDeep
                ? Optional.of("an expression is nested more than " + SelectPlan.MOST_DEPTH + " deep")
                : Output.of(term, 0)
                        .exprs()
                        .flatMap(expr -> SelectPlan.excess(expr).stream())
                        .findFirst()
                        .map(excess -> "an expression is too large: " + excess);
    }

    /** Says why rows cannot be grouped, joined or sorted by a value of an expression's type. */
    public static Optional<String> keyTypeObstacle(Expression key) {
        return KeyParts.isKey(key.dataType())
                ? Optional.empty()
                : Optional.of("a key: the type " + key.dataType().catalogString() + " is not supported here");
    }

    /** Says why rows cannot be grouped, joined or sorted by an expression that the host may not evaluate. */
    public static Optional<String> keyObstacle(Expression key) {
        return keyTypeObstacle(key).or(() -> obstacle(key));
    }

    /** Whether Spark might raise an error for some row. An expression with no rule is assumed to. */
    public static boolean mayFail(Expression expression) {
        Translator translator = over(expression);
        return translator.translate(expression).witness().mayRaise() || !translator.isComplete();
    }

    /** Whether kernels may doubt a row of an expression, for a reason other than its attributes' own. */
    static boolean mayDoubt(Expression expression) {
        return Emitter.mayDoubt(over(expression).translate(expression).witness());
    }

    /** Whether every part of the expressions so far had a kernel. */
    boolean isComplete() {
        return !metUnknown && !wasTooDeep;
    }

    Term translate(Expression expression) {
        return translate(expression, 0);
    }

    private Term translate(Expression expression, int depth) {
        if (expression instanceof Attribute attribute) {
            return requireNonNull(attributes.get(attribute.exprId()), attribute::toString);
        }
        if (expression instanceof NamedLambdaVariable variable) {
            // A part of a lambda's body that is looked at by itself has no value for its variables.
            return attributes.getOrDefault(
                    variable.exprId(), HostAnswer.unknown(SparkTypes.carrier(variable.dataType())));
        }
        if (expression instanceof Alias alias) {
            return translate(alias.child(), depth);
        }
        boolean isTooDeep =
                depth > SelectPlan.MOST_DEPTH && expression.children().nonEmpty();
        if (isTooDeep || Blockers.ofNode(expression).isPresent()) {
            wasTooDeep |= isTooDeep;
            metUnknown |= !isTooDeep;
            return HostAnswer.unknown(SparkTypes.carrier(expression.dataType()));
        }
        if (expression instanceof Literal literal) {
            return Literals.term(literal.value(), literal.dataType());
        }
        if (expression instanceof ScalarSubquery subquery) {
            return Literals.term(subqueriesHaveRun ? subquery.eval(InternalRow.empty()) : null, subquery.dataType());
        }
        FunctionRule<?> rule = FunctionRules.find(expression).orElseThrow();
        List<Term> operands = new ArrayList<>();
        List<Function<List<Term>, Term>> lambdas = new ArrayList<>();
        for (Expression child : rule.childrenOf(expression)) {
            if (child instanceof LambdaFunction lambda) {
                lambdas.add(closureOf(lambda, depth + 1));
            } else {
                operands.add(translate(child, depth + 1));
            }
        }
        return rule.translate(expression, new Call(SparkTypes.carrier(expression.dataType()), operands, lambdas));
    }

    /** The closure copies the terms that it reads, because it is called later, when a join may have defined them anew. */
    private Function<List<Term>, Term> closureOf(LambdaFunction lambda, int depth) {
        Map<ExprId, Term> captured = new HashMap<>();
        for (Expression leaf : Scala.list(lambda.function().collectLeaves())) {
            if (leaf instanceof NamedExpression named && attributes.containsKey(named.exprId())) {
                captured.put(named.exprId(), attributes.get(named.exprId()));
            }
        }
        List<NamedExpression> parameters = Scala.list(lambda.arguments());
        return arguments -> {
            Translator body = new Translator(new HashMap<>(captured), subqueriesHaveRun);
            for (int index = 0; index < parameters.size(); index++) {
                body.attributes.put(parameters.get(index).exprId(), arguments.get(index));
            }
            Term value = body.translate(lambda.function(), depth);
            metUnknown |= body.metUnknown;
            wasTooDeep |= body.wasTooDeep;
            return value;
        };
    }
}
