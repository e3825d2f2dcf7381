package dev.sparkwebgpu.planner.translate;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Expr;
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
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;

/** Translates Catalyst expressions over some attributes. */
public final class Translator {
    private final Map<ExprId, Term> attributes;
    private final boolean subqueriesHaveRun;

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
            ColumnType type = SparkTypes.carrier(column.dataType());
            Term read = Input.at(SparkTypes.inputCarrier(column.dataType()), number, index);
            terms.putIfAbsent(
                    column.exprId(),
                    read.type().equals(type) ? read : Expr.of(Conversion.REINTERPRET, (ScalarType) type, (Expr) read));
            number += type.flatCount();
        }
        return terms;
    }

    /** Translates an expression by itself, as if each attribute in it were an input column. */
    public static Translation alone(Expression expression) {
        return new Translator(inputs(Scala.list(expression.references().toSeq())), false).translate(expression);
    }

    /** Says why no kernel can compute an expression, even by itself. */
    public static Optional<String> obstacle(Expression expression) {
        Translation translation = alone(expression);
        if (translation instanceof Translation.Supported supported) {
            return Output.of(supported.term(), 0)
                    .exprs()
                    .flatMap(expr -> SelectPlan.excess(expr).stream())
                    .findFirst()
                    .map(excess -> "an expression is too large: " + excess);
        }
        return Optional.of(((Translation.Unsupported) translation).reason());
    }

    /** Says why rows cannot be grouped, joined or sorted by an expression. */
    public static Optional<String> keyObstacle(Expression key) {
        return SparkTypes.scalar(key.dataType()).isPresent()
                ? obstacle(key)
                : Optional.of("a key: the type " + key.dataType().catalogString() + " is not supported here");
    }

    /** Whether Spark might raise an error for some row. An expression with no rule is assumed to. */
    public static boolean mayFail(Expression expression) {
        return !(alone(expression) instanceof Translation.Supported supported)
                || supported.term().witness().mayRaise();
    }

    public Translation translate(Expression expression) {
        return translate(expression, 0);
    }

    private Translation translate(Expression expression, int depth) {
        if (expression instanceof Attribute attribute) {
            return new Translation.Supported(requireNonNull(attributes.get(attribute.exprId()), attribute::toString));
        }
        if (expression instanceof Alias alias) {
            return translate(alias.child(), depth);
        }
        if (expression instanceof Literal literal) {
            return Literals.translate(literal.value(), literal.dataType());
        }
        if (expression instanceof ScalarSubquery subquery) {
            return subquery(subquery);
        }
        if (depth > SelectPlan.MOST_DEPTH) {
            return new Translation.Unsupported("an expression is nested more than " + SelectPlan.MOST_DEPTH + " deep");
        }
        return FunctionRules.find(expression)
                .map(rule -> apply(rule, expression, depth))
                .orElseGet(() -> new Translation.Unsupported(expression.prettyName() + " is not supported"));
    }

    private Translation apply(FunctionRule<?> rule, Expression expression, int depth) {
        Optional<String> obstacle = rule.obstacle(expression);
        if (obstacle.isPresent()) {
            return new Translation.Unsupported(expression.prettyName() + ": " + obstacle.get());
        }
        List<Term> operands = new ArrayList<>();
        for (Expression child : rule.childrenOf(expression)) {
            Translation operand = translate(child, depth + 1);
            if (!(operand instanceof Translation.Supported supported)) {
                return operand;
            }
            operands.add(supported.term());
        }
        return new Translation.Supported(rule.translate(expression, operands));
    }

    private Translation subquery(ScalarSubquery subquery) {
        DataType type = subquery.dataType();
        // A kernel's size must be known before the subquery's value is.
        if (SparkTypes.isOpaque(type) || type.existsRecursively(part -> part instanceof ArrayType)) {
            return new Translation.Unsupported("a subquery of the type " + type.catalogString() + " is not supported");
        }
        return new Translation.Supported(
                Literals.term(subqueriesHaveRun ? subquery.eval(InternalRow.empty()) : null, type));
    }
}
