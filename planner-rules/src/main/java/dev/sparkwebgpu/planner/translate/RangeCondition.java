package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.join.RangeTable;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys$;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * The part of a keyless join's condition that lets a streamed row search the table, as in {@code x BETWEEN low AND high}.
 *
 * @param from says that an expression over the table is less than one over the streamed row
 * @param to says that one over the streamed row is less than one over the table
 */
public record RangeCondition(Less from, Less to) {
    /** A comparison, with its operands in ascending order. */
    record Less(Expression written, Expression lesser, Expression greater, boolean orEqual) {
        static Stream<Less> of(Expression test) {
            if (test instanceof LessThan || test instanceof LessThanOrEqual) {
                return Stream.of(new Less(
                        test, test.children().head(), test.children().last(), test instanceof LessThanOrEqual));
            }
            return test instanceof GreaterThan || test instanceof GreaterThanOrEqual
                    ? Stream.of(new Less(
                            test, test.children().last(), test.children().head(), test instanceof GreaterThanOrEqual))
                    : Stream.empty();
        }
    }

    /** The pairs that a search skips must hide no error, so only the two comparisons may fail. Both run for every row. */
    public static Optional<RangeCondition> of(TableJoin join) {
        if (join.hasKeys() || !join.isBroadcast() || join.operator().condition().isEmpty()) {
            return Optional.empty();
        }
        List<Expression> tests = Scala.list(ExtractEquiJoinKeys$.MODULE$.splitConjunctivePredicates(
                join.operator().condition().get()));
        List<Less> comparisons = tests.stream()
                .flatMap(Less::of)
                .filter(less -> SparkTypes.scalar(less.lesser().dataType()).isPresent()
                        && less.written().deterministic()
                        && !HostEvaluation.isLikely(less.written())
                        && !less.written().exists(PlanExpression.class::isInstance))
                .toList();
        return comparisons.stream()
                .filter(from -> isOver(from.lesser(), join.table()) && isOver(from.greater(), join.streamed()))
                .flatMap(from -> comparisons.stream()
                        .filter(to -> isOver(to.lesser(), join.streamed()) && isOver(to.greater(), join.table()))
                        .map(to -> new RangeCondition(from, to)))
                .filter(range -> tests.stream()
                        .allMatch(test -> test.equals(range.from.written())
                                || test.equals(range.to.written())
                                || !Translator.mayFail(test)))
                .max(Comparator.comparing(RangeCondition::holdsOneValue));
    }

    private static boolean isOver(Expression value, SparkPlan side) {
        return value.references().nonEmpty() && value.references().subsetOf(side.outputSet());
    }

    public boolean holdsOneValue() {
        return from.greater().semanticEquals(to.lesser());
    }

    /** Stand-ins for the columns that a {@link RangeTable} adds. */
    List<Expression> addedColumns() {
        return List.of(
                new Literal(null, to.greater().dataType()),
                new Literal(null, from.lesser().dataType()));
    }

    public RangeTable over(SparkPlan table) {
        return new RangeTable(
                Chains.bound(from.lesser(), table),
                Chains.bound(to.greater(), table),
                holdsOneValue(),
                from.orEqual() && to.orEqual());
    }
}
