package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.node.HostAggregateExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.InitCap;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StringType;

/** Decides which expressions that have no kernel may be evaluated on the host, inside a stage. */
public final class HostEvaluation {
    private static final TreeNodeTag<Boolean> MAY_STOP_EARLY = new TreeNodeTag<>("webgpu.mayStopEarly");

    private static final List<FunctionRules.Family> INTERPRET_TEXT = List.of(
            FunctionRules.TIME_FORMATS,
            FunctionRules.NUMBER_FORMATS,
            FunctionRules.CSV,
            FunctionRules.ENCODINGS,
            FunctionRules.REGEXES,
            FunctionRules.URLS,
            FunctionRules.JSON);

    private HostEvaluation() {}

    /**
     * Says whether an operator's reader may stop early. A stage reads ahead, so it would then call a slow function for thousands of rows that Spark never reaches.
     */
    public static void markStopsEarly(SparkPlan operator, boolean stopsEarly) {
        operator.setTagValue(MAY_STOP_EARLY, stopsEarly);
    }

    public static boolean stopsEarly(SparkPlan operator) {
        return operator.getTagValue(MAY_STOP_EARLY).contains(true);
    }

    /** Says why a stage cannot compute an expression of an operator that gives rows as it reads them. */
    public static Optional<String> obstacle(SparkPlan operator, Expression expression) {
        Optional<String> obstacle = obstacle(expression);
        if (obstacle.isPresent()) {
            return obstacle;
        }
        if (Scala.list(operator.inputSet()).stream().anyMatch(Blockers::isObject)) {
            return Translator.obstacle(expression);
        }
        return stopsEarly(operator)
                ? Translator.obstacle(expression).map(blockers -> blockers + "; Spark may need only the first rows")
                : obstacle;
    }

    /** Says why a stage that reads all its input cannot compute an expression, in kernels or on the host. */
    static Optional<String> obstacle(Expression expression) {
        Optional<String> obstacle = Translator.obstacle(expression);
        return obstacle.isPresent() && canEvaluate(expression) ? Translator.excess(expression) : obstacle;
    }

    static Optional<String> keyObstacle(Expression key) {
        return Translator.keyTypeObstacle(key).or(() -> obstacle(key));
    }

    /**
     * A nondeterministic function must see each row once and in order, and a replay would show it some rows again. An
     * expression that fails Spark's type check, as a shuffle's hash of a map does, cannot become a column.
     */
    private static boolean canEvaluate(Expression expression) {
        return expression.deterministic()
                && expression.resolved()
                && !Blockers.isObject(expression)
                && !expression.exists(HostEvaluation::needsItsOperator);
    }

    private static boolean needsItsOperator(Expression part) {
        if (part instanceof Attribute) {
            return Blockers.isObject(part);
        }
        return part instanceof Unevaluable
                || part instanceof Generator
                || (part instanceof PlanExpression<?> && !(part instanceof ScalarSubquery))
                || (part instanceof Literal literal && Literals.isHuge(literal));
    }

    /**
     * Whether ordinary data may need the host for an expression: it has no kernel, or interprets text, where one odd
     * spelling is doubted. The planner keeps such an expression out of the kernels that the host cannot answer.
     */
    public static boolean isLikely(Expression expression) {
        return canEvaluate(expression)
                && (Blockers.in(expression).isPresent() || expression.exists(HostEvaluation::interpretsText));
    }

    private static boolean interpretsText(Expression call) {
        return (call instanceof Cast
                        || call instanceof Upper
                        || call instanceof Lower
                        || call instanceof InitCap
                        || INTERPRET_TEXT.stream().anyMatch(family -> family.has(call)))
                && Scala.list(call.references()).stream().anyMatch(column -> column.dataType() instanceof StringType);
    }

    /** The expressions with no kernel that a stage would evaluate for an operator. */
    public static List<Expression> neededBy(SparkPlan operator) {
        List<Expression> found = new ArrayList<>();
        Scala.list(operator.expressions()).forEach(expression -> collect(expression, found));
        return found;
    }

    private static void collect(Expression expression, List<Expression> found) {
        // These are parts of their operator, and are never evaluated.
        boolean isFrame = expression instanceof Unevaluable
                || expression instanceof AggregateFunction
                || expression instanceof Generator
                || expression instanceof Alias;
        if (isFrame) {
            Scala.list(expression.children()).forEach(child -> collect(child, found));
        } else if (Blockers.ofNode(expression).isPresent()) {
            found.add(expression);
        } else {
            Blockers.operandsOf(expression).forEach(operand -> collect(operand, found));
        }
    }

    /** Says which functions of an operator a stage evaluates on the host. */
    public static Optional<String> describe(SparkPlan operator) {
        Stream<Optional<String>> aggregates = HostAggregates.of(operator).stream()
                .flatMap(split -> split.functionsOnHost().stream())
                .map(function -> Optional.of(Blockers.nameOf(function) + " has no kernel for this call"));
        if (operator instanceof HostAggregateExec host) {
            aggregates = Stream.of(Optional.of(host.functions() + " has no kernel for this call"));
        }
        return Blockers.all(
                Stream.concat(aggregates, neededBy(operator).stream().map(Blockers::in)));
    }
}
