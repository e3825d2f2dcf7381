package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Failure;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.aggregate.PickOrder;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.math.BigInteger;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/**
 * Sums and averages. An average's buffer is a sum and a count. Where a null sum means an overflow, a sum's buffer has a
 * second column, which says that there were no values.
 */
final class Sums {
    // The digits that Spark adds to a decimal's precision for a sum. They cover more rows than a partition may have on
    // the device.
    private static final int SPARE_DIGITS = 10;

    private Sums() {}

    static List<Aggregate> update(DeclarativeAggregate function, AggregateRule.Rows rows) {
        Expression operand = function.children().head();
        Expr value = rows.value(operand);
        ScalarType type = sumType(function);
        if (type == Primitive.DOUBLE && value.type() != type) {
            value = Expr.of(Conversion.NUMERIC, type, value);
        }
        Aggregate sum = sum(function, value);
        Expr present = rows.has(List.of(operand));
        if (!(function instanceof Sum)) {
            return List.of(sum, Aggregate.count(present));
        }
        return hasSecondColumn(function)
                ? List.of(sum, Aggregate.pick(PickOrder.LEAST, Expr.test(Logic.NOT, present)))
                : List.of(sum);
    }

    static List<Aggregate> merge(DeclarativeAggregate function, AggregateRule.Buffers buffers) {
        Expr value = buffers.get(0);
        if (!hasSecondColumn(function)) {
            return List.of(sum(function, value));
        }
        return List.of(
                sum(function, Failure.when(Expr.test(Logic.IS_NULL, value), value)),
                function instanceof Sum ? Aggregate.pick(PickOrder.LEAST, buffers.get(1)) : ofCounts(buffers.get(1)));
    }

    static Aggregate ofCounts(Expr counts) {
        return Aggregate.sum(Primitive.LONG, counts, null).orZero();
    }

    private static Aggregate sum(DeclarativeAggregate function, Expr value) {
        Aggregate sum = Aggregate.sum(sumType(function), value, bound(function, value.type()));
        return hasSecondColumn(function) ? sum.orZero() : sum;
    }

    private static @Nullable BigInteger bound(DeclarativeAggregate function, ScalarType added) {
        ScalarType type = sumType(function);
        if (type instanceof FixedPoint decimal) {
            return ((FixedPoint) added).precision() + SPARE_DIGITS <= decimal.precision()
                    ? null
                    : BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE);
        }
        if (type == Primitive.DOUBLE || (type == Primitive.LONG && (added != type || wraps(function)))) {
            return null;
        }
        return BigInteger.ONE.shiftLeft(type.bits() - 1).subtract(BigInteger.ONE);
    }

    /** Ten spare digits, or 32 spare bits, count as enough for any group. */
    static boolean mayOverflow(DeclarativeAggregate function) {
        Expression operand = function.children().head();
        if (function.aggBufferAttributes().head().dataType() instanceof DoubleType) {
            return false;
        }
        if (operand.dataType() instanceof DecimalType decimal) {
            return decimal.precision() + SPARE_DIGITS > DecimalType.MAX_PRECISION();
        }
        // Spark sums a decimal's unscaled values only if a long has the spare digits.
        return !(operand.dataType() instanceof IntegralType)
                || (operand.dataType() instanceof LongType && !(operand instanceof UnscaledValue) && !wraps(function));
    }

    /**
     * Whether the sum neither overflows nor rounds. An average's double counts as exact for narrow integers, since it
     * rounds only past 2^53, where its last bits may differ from Spark's anyway.
     */
    static boolean isExact(DeclarativeAggregate function) {
        Expression operand = function.children().head();
        return function.aggBufferAttributes().head().dataType() instanceof DoubleType
                ? operand instanceof UnscaledValue
                        || (operand.dataType() instanceof IntegralType && !(operand.dataType() instanceof LongType))
                : !mayOverflow(function);
    }

    /**
     * Whether the sum wraps on overflow. This reads the merge expression, because the function's accessor differs among
     * Spark's versions.
     */
    private static boolean wraps(DeclarativeAggregate function) {
        return function.mergeExpressions()
                .head()
                .exists(part -> part instanceof Add add && ArithmeticRules.modeOf(add) == ErrorMode.LEGACY);
    }

    private static ScalarType sumType(DeclarativeAggregate function) {
        return (ScalarType)
                SparkTypes.carrier(function.aggBufferAttributes().head().dataType());
    }

    private static boolean hasSecondColumn(DeclarativeAggregate function) {
        return function.aggBufferAttributes().size() > 1;
    }
}
