package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.aggregate.MomentSums;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Corr;
import org.apache.spark.sql.catalyst.expressions.aggregate.CovPopulation;
import org.apache.spark.sql.catalyst.expressions.aggregate.CovSample;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrIntercept;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrR2;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrReplacement;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrSXY;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrSlope;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevPop;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevSamp;
import org.apache.spark.sql.catalyst.expressions.aggregate.VariancePop;
import org.apache.spark.sql.catalyst.expressions.aggregate.VarianceSamp;

/**
 * Variances, covariances and what follows from them. A buffer has a count, the means, and the sums of the products of the
 * deviations, all as doubles.
 */
final class Variances {
    static final List<AggregateRule<?>> ALL = List.of(
            ofOne(VarianceSamp.class, "`var_samp`, `variance`"),
            ofOne(VariancePop.class, "`var_pop`"),
            ofOne(StddevSamp.class, "`stddev_samp`, `stddev`, `std`"),
            ofOne(StddevPop.class, "`stddev_pop`"),
            ofOne(RegrReplacement.class, "`regr_sxx`, `regr_syy`"),
            ofTwo(CovSample.class, "`covar_samp`", false),
            ofTwo(CovPopulation.class, "`covar_pop`", false),
            ofTwo(RegrSXY.class, "`regr_sxy`", false),
            ofTwo(Corr.class, "`corr`", true),
            ofTwo(RegrR2.class, "`regr_r2`", true),
            ofLine(RegrSlope.class, "`regr_slope`"),
            ofLine(RegrIntercept.class, "`regr_intercept`"));

    private static final int COVARIANCE_COLUMNS = 4;

    private Variances() {}

    private static <F extends CentralMomentAgg> AggregateRule<F> ofOne(Class<F> type, String written) {
        return AggregateRule.of(
                type,
                written,
                (function, rows) ->
                        List.of(variance(rows.value(function.children().head()))),
                (function, buffers) -> List.of(mergedVariance(buffers.from(0))));
    }

    private static <F extends DeclarativeAggregate> AggregateRule<F> ofTwo(
            Class<F> type, String written, boolean withVariances) {
        return AggregateRule.of(
                type,
                written,
                (function, rows) ->
                        List.of(covariance(paired(function, 0, rows), paired(function, 1, rows), withVariances)),
                (function, buffers) -> List.of(mergedCovariance(buffers.from(0))));
    }

    /** The buffer is that of the covariance of the second operand with the first, and then of the second's variance. */
    private static <F extends DeclarativeAggregate> AggregateRule<F> ofLine(Class<F> type, String written) {
        return AggregateRule.of(
                type,
                written,
                (function, rows) -> List.of(
                        covariance(paired(function, 1, rows), paired(function, 0, rows), false),
                        variance(paired(function, 1, rows))),
                (function, buffers) -> List.of(
                        mergedCovariance(buffers.from(0).subList(0, COVARIANCE_COLUMNS)),
                        mergedVariance(buffers.from(COVARIANCE_COLUMNS))));
    }

    /** One of two operands, in the rows that have both. */
    private static Expr paired(DeclarativeAggregate function, int operand, AggregateRule.Rows rows) {
        return (Expr) Terms.onlyIf(
                rows.has(Scala.list(function.children())),
                rows.value(function.children().apply(operand)));
    }

    private static Aggregate variance(Expr value) {
        return MomentSums.ofValues(value).variance(value, List.of());
    }

    private static Aggregate mergedVariance(List<Expr> buffer) {
        return MomentSums.ofMeans(Conversion.toLong(buffer.get(0))).variance(buffer.get(1), buffer.subList(2, 3));
    }

    private static Aggregate covariance(Expr x, Expr y, boolean withVariances) {
        return MomentSums.ofValues(x).covariance(x, y, withVariances, List.of());
    }

    private static Aggregate mergedCovariance(List<Expr> buffer) {
        return MomentSums.ofMeans(Conversion.toLong(buffer.get(0)))
                .covariance(
                        buffer.get(1),
                        buffer.get(2),
                        buffer.size() > COVARIANCE_COLUMNS,
                        buffer.subList(3, buffer.size()));
    }
}
