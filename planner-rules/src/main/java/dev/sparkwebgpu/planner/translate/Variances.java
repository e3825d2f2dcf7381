package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;

/** Variances and standard deviations. Their buffer is a count, a mean and a sum of squared deviations, all doubles. */
final class Variances {
    private Variances() {}

    static <F extends CentralMomentAgg> AggregateRule<F> rule(Class<F> type, String written) {
        return new AggregateRule<>(type, written, function -> Optional.empty(), Variances::update, Variances::merge);
    }

    private static List<Aggregate> update(CentralMomentAgg function, AggregateRule.Rows rows) {
        return List.of(Aggregate.moments(rows.value(function.children().head())));
    }

    private static List<Aggregate> merge(CentralMomentAgg function, List<Expr> buffers) {
        return List.of(Aggregate.mergedMoments(Conversion.toLong(buffers.get(0)), buffers.get(1), buffers.get(2)));
    }
}
