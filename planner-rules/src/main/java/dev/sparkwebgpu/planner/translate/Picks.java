package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.loop.SortableBytes;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.aggregate.PickOrder;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.MinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.PivotFirst;

/** The aggregate functions that give the values of one row of a group. */
final class Picks {
    static final List<AggregateRule<?>> ALL = List.of(
            extreme(Min.class, "`min`, `bool_and`", PickOrder.LEAST),
            extreme(Max.class, "`max`, `bool_or`", PickOrder.GREATEST),
            atExtreme(MinBy.class, "`min_by`", PickOrder.LAST_OF_LEAST),
            atExtreme(MaxBy.class, "`max_by`", PickOrder.LAST_OF_GREATEST),
            end(First.class, "`first`, `any_value`", PickOrder.FIRST, First::ignoreNulls)
                    .readingRowsUnless(Picks::failureObstacle),
            end(Last.class, "`last`", PickOrder.LAST, Last::ignoreNulls),
            AggregateRule.of(
                            PivotFirst.class,
                            "`pivot`",
                            (pivot, rows) -> lastOfEach(cells(pivot).stream().map(rows::value)),
                            (pivot, buffers) -> lastOfEach(buffers.from(0).stream()))
                    .unless(Picks::pivotObstacle));

    private Picks() {}

    private static <F extends AggregateFunction> AggregateRule<F> extreme(
            Class<F> type, String written, PickOrder order) {
        return AggregateRule.of(
                        type,
                        written,
                        (function, rows) -> List.of(
                                extreme(order, rows.term(function.children().head()), rows.resolver())),
                        (function, buffers) ->
                                List.of(extreme(order, buffers.terms().get(0), buffers.resolver())))
                .unless(function -> orderObstacle(function.children().head()));
    }

    private static Aggregate extreme(PickOrder order, Term value, Function<Term, Output> resolver) {
        return value instanceof Expr flat
                ? Aggregate.pick(order, flat)
                : Aggregate.pickBy(order, SortableBytes.orFlat(value), resolver.apply(value));
    }

    /** The buffer is the value, and what it is picked by. */
    private static <F extends AggregateFunction> AggregateRule<F> atExtreme(
            Class<F> type, String written, PickOrder order) {
        BiFunction<List<Term>, Function<Term, Output>, List<Aggregate>> form = (pair, resolver) -> List.of(
                Aggregate.pickBy(order, SortableBytes.orFlat(pair.get(1)), resolver.apply(pair.get(0))),
                extreme(order, pair.get(1), resolver));
        return AggregateRule.of(
                        type,
                        written,
                        (function, rows) -> form.apply(
                                Scala.list(function.children()).stream()
                                        .map(rows::term)
                                        .toList(),
                                rows.resolver()),
                        (function, buffers) -> form.apply(buffers.terms(), buffers.resolver()))
                .unless(function -> orderObstacle(function.children().last()))
                .readingRowsUnless(Picks::failureObstacle);
    }

    /** The rule for {@code first} or {@code last}. The buffer is the value, and whether a value was set. */
    private static <F extends AggregateFunction> AggregateRule<F> end(
            Class<F> type, String written, PickOrder order, Predicate<F> ignoresNulls) {
        return AggregateRule.of(
                type,
                written,
                (function, rows) -> {
                    Expression value = function.children().head();
                    return marked(
                            order,
                            rows.term(value),
                            rows.has(ignoresNulls.test(function) ? List.of(value) : List.of()),
                            rows.resolver());
                },
                (function, buffers) -> marked(order, buffers.terms().get(0), buffers.get(1), buffers.resolver()));
    }

    private static List<Aggregate> marked(PickOrder order, Term value, Expr isMarked, Function<Term, Output> resolver) {
        return value instanceof Expr flat
                ? List.of(Aggregate.pickMarked(order, flat, isMarked))
                : List.of(
                        Aggregate.pickBy(order, Aggregate.marks(isMarked), resolver.apply(value)),
                        Aggregate.pick(PickOrder.GREATEST, isMarked));
    }

    private static Optional<String> orderObstacle(Expression value) {
        return KeyParts.isKey(value.dataType()) ? Optional.empty() : AggregateTranslator.typeObstacle(value);
    }

    private static Optional<String> failureObstacle(AggregateFunction function) {
        return Optional.of("its operand can fail, and Spark computes it for only some rows")
                .filter(reason -> Translator.mayFail(function.children().head()));
    }

    private static List<Aggregate> lastOfEach(Stream<Expr> values) {
        return values.map(value -> Aggregate.pick(PickOrder.LAST, value)).toList();
    }

    /** What a row gives each column of a pivot. */
    static List<Expression> cells(PivotFirst pivot) {
        Expression key = pivot.pivotColumn();
        Expression nothing = new Literal(null, pivot.valueDataType());
        return Scala.list(pivot.pivotColumnValues()).stream()
                .<Expression>map(value -> new If(
                        new EqualNullSafe(key, new Literal(value, key.dataType())), pivot.valueColumn(), nothing))
                .toList();
    }

    /** Spark looks a key up in a map of Java objects, whose equality is not SQL's for every type. */
    private static Optional<String> pivotObstacle(PivotFirst pivot) {
        if (SparkTypes.scalar(pivot.pivotColumn().dataType())
                .filter(type -> type != Primitive.BINARY && !ArithmeticRules.isFloat(type))
                .isEmpty()) {
            return AggregateTranslator.typeObstacle(pivot.pivotColumn());
        }
        return Optional.of("it lists a value twice, or none")
                .filter(reason -> pivot.indexSize() != pivot.pivotColumnValues().size() || pivot.indexSize() == 0);
    }
}
