package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.aggregate.PickOrder;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.PivotFirst;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevPop;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevSamp;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.expressions.aggregate.VariancePop;
import org.apache.spark.sql.catalyst.expressions.aggregate.VarianceSamp;
import org.apache.spark.sql.types.DataType;
import scala.jdk.javaapi.CollectionConverters;

/** The aggregate functions. */
public final class AggregateRules {
    public static final List<AggregateRule<?>> ALL = List.of(
            new AggregateRule<>(
                    Count.class,
                    "`count`, `count_if`",
                    count -> Optional.empty(),
                    (count, rows) -> List.of(Aggregate.count(rows.has(Scala.list(count.children())))),
                    (count, buffers) -> List.of(Sums.ofCounts(buffers.get(0)))),
            new AggregateRule<>(Sum.class, "`sum`, `try_sum`", sum -> Optional.empty(), Sums::update, Sums::merge),
            new AggregateRule<>(
                    Average.class, "`avg`, `try_avg`", average -> Optional.empty(), Sums::update, Sums::merge),
            Variances.rule(VarianceSamp.class, "`var_samp`, `variance`"),
            Variances.rule(VariancePop.class, "`var_pop`"),
            Variances.rule(StddevSamp.class, "`stddev_samp`, `stddev`, `std`"),
            Variances.rule(StddevPop.class, "`stddev_pop`"),
            extreme(Min.class, "`min`, `bool_and`", PickOrder.LEAST),
            extreme(Max.class, "`max`, `bool_or`", PickOrder.GREATEST),
            end(First.class, "`first`, `any_value`", PickOrder.FIRST, First::ignoreNulls),
            end(Last.class, "`last`", PickOrder.LAST, Last::ignoreNulls),
            new AggregateRule<>(
                    PivotFirst.class,
                    "`pivot`",
                    AggregateRules::pivotObstacle,
                    (pivot, rows) -> each(PickOrder.LAST, cells(pivot).stream().map(rows::value)),
                    (pivot, buffers) -> each(PickOrder.LAST, buffers.stream())));

    private AggregateRules() {}

    static Optional<AggregateRule<?>> find(AggregateFunction function) {
        return ALL.stream().filter(rule -> rule.type() == function.getClass()).findFirst();
    }

    private static <F extends AggregateFunction> AggregateRule<F> extreme(
            Class<F> type, String written, PickOrder order) {
        return new AggregateRule<>(
                type,
                written,
                function -> Optional.empty(),
                (function, rows) ->
                        each(order, Stream.of(rows.value(function.children().head()))),
                (function, buffers) -> each(order, buffers.stream()));
    }

    /** The rule for {@code first} or {@code last}. The buffer is the value, and whether a value was set. */
    private static <F extends AggregateFunction> AggregateRule<F> end(
            Class<F> type, String written, PickOrder order, Predicate<F> ignoresNulls) {
        return new AggregateRule<>(
                type,
                written,
                function -> Optional.of("its operand can fail, and Spark computes it for only some rows")
                        .filter(reason -> order == PickOrder.FIRST
                                && Translator.mayFail(function.children().head())),
                (function, rows) -> {
                    Expression value = function.children().head();
                    return List.of(Aggregate.pickMarked(
                            order,
                            rows.value(value),
                            rows.has(ignoresNulls.test(function) ? List.of(value) : List.of())));
                },
                (function, buffers) -> List.of(Aggregate.pickMarked(order, buffers.get(0), buffers.get(1))));
    }

    private static List<Aggregate> each(PickOrder order, Stream<Expr> values) {
        return values.map(value -> Aggregate.pick(order, value)).toList();
    }

    /** What a row gives each column of a pivot. */
    static List<Expression> cells(PivotFirst pivot) {
        Expression key = pivot.pivotColumn();
        Expression nothing = new Literal(null, pivot.valueDataType());
        return CollectionConverters.asJava(pivot.pivotColumnValues()).stream()
                .<Expression>map(value -> new If(
                        new EqualNullSafe(key, new Literal(value, key.dataType())), pivot.valueColumn(), nothing))
                .toList();
    }

    /** Spark looks a key up in a map of Java objects, whose equality is not SQL's for every type. */
    private static Optional<String> pivotObstacle(PivotFirst pivot) {
        DataType key = pivot.pivotColumn().dataType();
        if (SparkTypes.scalar(key)
                .filter(type -> type != Primitive.BINARY && !ArithmeticRules.isFloat(type))
                .isEmpty()) {
            return Optional.of("the type " + key.catalogString() + " is not supported here");
        }
        return Optional.of("it lists a value twice, or none")
                .filter(reason -> pivot.indexSize() != pivot.pivotColumnValues().size() || pivot.indexSize() == 0);
    }
}
