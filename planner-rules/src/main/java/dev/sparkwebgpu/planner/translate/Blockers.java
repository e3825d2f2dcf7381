package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.LeafExpression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ObjectType;

/** Finds the parts of expressions that have no kernel, and names them as the user wrote them. */
public final class Blockers {
    private static final String SEPARATOR = "; ";

    private Blockers() {}

    /** One reason that lists each of some reasons once, or none if there are none. */
    public static Optional<String> all(Stream<Optional<String>> reasons) {
        String listed = String.join(
                SEPARATOR,
                reasons.flatMap(Optional::stream)
                        .flatMap(reason -> split(reason).stream())
                        .distinct()
                        .toList());
        return listed.isEmpty() ? Optional.empty() : Optional.of(listed);
    }

    /** The single reasons that one from {@link #all} lists. */
    public static List<String> split(String reasons) {
        return List.of(reasons.split(SEPARATOR, -1));
    }

    /** The reasons of all the parts of an expression. */
    static Optional<String> in(Expression expression) {
        List<Optional<String>> reasons = new ArrayList<>();
        Deque<Expression> pending = new ArrayDeque<>(List.of(expression));
        while (!pending.isEmpty()) {
            Expression part = pending.remove();
            Optional<String> own = ofNode(part);
            reasons.add(own);
            // A function's literals, lambdas and Java objects are of no interest once the function is named.
            operandsOf(part).stream()
                    .filter(operand -> own.isEmpty()
                            || !(operand instanceof LeafExpression
                                    || operand instanceof LambdaFunction
                                    || isObject(operand)))
                    .forEach(pending::add);
        }
        return all(reasons.stream());
    }

    static List<Expression> operandsOf(Expression expression) {
        return FunctionRules.find(expression)
                .map(rule -> rule.childrenOf(expression))
                .orElseGet(() -> Scala.list(expression.children()));
    }

    /** Says why an expression has no kernel, whatever its operands are made of. */
    static Optional<String> ofNode(Expression expression) {
        if (expression instanceof Attribute
                || expression instanceof Alias
                || expression instanceof LambdaFunction
                || expression instanceof NamedLambdaVariable) {
            return Optional.empty();
        }
        if (expression instanceof Literal literal) {
            return Literals.obstacle(literal);
        }
        if (expression instanceof ScalarSubquery) {
            DataType type = expression.dataType();
            // A kernel's size must be known before the subquery's value is.
            return SparkTypes.isOpaque(type) || SparkTypes.hasElements(type)
                    ? Optional.of("a subquery of the type " + type.catalogString() + " is not supported")
                    : Optional.empty();
        }
        Optional<FunctionRule<?>> rule = FunctionRules.find(expression);
        return rule.isEmpty()
                ? Optional.of(nameOf(expression) + " is not supported")
                : rule.get().obstacle(expression).map(obstacle -> nameOf(expression) + ": " + obstacle);
    }

    /** The name of a function as the user wrote it, as far as Spark's plan still tells. */
    static String nameOf(Expression call) {
        if (call instanceof UserDefinedExpression function) {
            return "the UDF " + function.name();
        }
        if (call instanceof Cast cast) {
            return "cast from " + cast.child().dataType().catalogString() + " to "
                    + cast.dataType().catalogString();
        }
        return Scala.optional(call.getTagValue(FunctionRegistry$.MODULE$.FUNC_ALIAS()))
                .or(() -> Invocations.functionOf(call))
                .orElseGet(call::prettyName)
                .toLowerCase(Locale.ROOT);
    }

    /** Whether a value is a Java object, which no column can hold. */
    static boolean isObject(Expression value) {
        return value.dataType().existsRecursively(type -> type instanceof ObjectType);
    }
}
