package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAndAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitOrAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitXorAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;

/** Every aggregate function that has kernels. */
public final class AggregateRules {
    public static final List<AggregateRule<?>> ALL = Stream.of(
                    List.<AggregateRule<?>>of(
                            AggregateRule.of(
                                    Count.class,
                                    "`count`, `count_if`",
                                    (count, rows) -> List.of(Aggregate.count(rows.has(Scala.list(count.children())))),
                                    (count, buffers) -> List.of(Sums.ofCounts(buffers.get(0)))),
                            AggregateRule.of(Sum.class, "`sum`, `try_sum`", Sums::update, Sums::merge),
                            AggregateRule.of(Average.class, "`avg`, `try_avg`", Sums::update, Sums::merge),
                            bitwise(BitAndAgg.class, "`bit_and`", value -> Aggregate.bits(false, true, value)),
                            bitwise(BitOrAgg.class, "`bit_or`", value -> Aggregate.bits(false, false, value)),
                            bitwise(BitXorAgg.class, "`bit_xor`", value -> Aggregate.bits(true, false, value))),
                    Variances.ALL,
                    Picks.ALL,
                    CollectRules.ALL,
                    PercentileRules.ALL,
                    List.<AggregateRule<?>>of(DistinctCounts.RULE))
            .flatMap(List::stream)
            .toList();

    private AggregateRules() {}

    static Optional<AggregateRule<?>> find(AggregateFunction function) {
        return ALL.stream().filter(rule -> rule.type() == function.getClass()).findFirst();
    }

    static Optional<AggregateRule.ListState> listOf(AggregateFunction function) {
        return find(function).flatMap(rule -> rule.listOf(function));
    }

    private static <F extends BitAggregate> AggregateRule<F> bitwise(
            Class<F> type, String written, Function<Expr, Aggregate> form) {

        return AggregateRule.of(
                type,
                written,
                (function, rows) ->
                        List.of(form.apply(rows.value(function.children().head()))),
                (function, buffers) -> List.of(form.apply(buffers.get(0))));
    }
}
