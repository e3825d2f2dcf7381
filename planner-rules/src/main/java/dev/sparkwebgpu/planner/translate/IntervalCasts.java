package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.DecimalUnits;
import dev.sparkwebgpu.kernels.expr.function.IntervalField;
import dev.sparkwebgpu.kernels.expr.function.IntervalText;
import dev.sparkwebgpu.runtime.spark.CastVersions;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/**
 * Casts between an interval and text or a number. A number counts the interval's last field. A bad value is an error
 * even with ANSI rules off.
 */
final class IntervalCasts {
    // In the order in which Spark's two types number their fields.
    private static final List<IntervalField> YEAR_MONTH = List.of(IntervalField.YEAR, IntervalField.MONTH);
    private static final List<IntervalField> DAY_TIME =
            List.of(IntervalField.DAY, IntervalField.HOUR, IntervalField.MINUTE, IntervalField.SECOND);

    private static final FixedPoint SECONDS_OF_SPARK_3 = new FixedPoint(18, 6);

    private IntervalCasts() {}

    static Expr toText(DataType from, Expr interval) {
        return fields(from).format(interval);
    }

    static Expr fromText(Cast cast, Call call) {
        return fields(cast.dataType()).parse(call.scalar(0), (ScalarType) call.type(), modeOf(cast));
    }

    static Expr toNumber(Cast cast, Call call) {
        DataType from = cast.child().dataType();
        boolean keepsFraction =
                call.type() instanceof FixedPoint && fields(from).last() == IntervalField.SECOND;
        Expr number =
                keepsFraction ? NumberCasts.decimalSeconds(call.scalar(0)) : IntervalRules.units(from, call.scalar(0));
        if (keepsFraction && !CastVersions.ANY_INTERVAL_FITS_A_DECIMAL) {
            number = new Expr(Conversion.NUMERIC, SECONDS_OF_SPARK_3, modeOf(cast), List.of(number));
        }
        return call.applyTo(Conversion.NUMERIC, modeOf(cast), number);
    }

    static Expr fromNumber(Cast cast, Call call) {
        Expr number = call.scalar(0);
        Expr unit = Constant.of(
                Primitive.LONG, Datum.of(fields(cast.dataType()).last().unit()));
        if (number.type() instanceof FixedPoint) {
            return call.applyTo(DecimalUnits.ROUNDED, modeOf(cast), number, unit);
        }
        Expr product =
                new Expr(Arithmetic.MULTIPLY, Primitive.LONG, modeOf(cast), List.of(Conversion.toLong(number), unit));
        return call.applyTo(Conversion.NUMERIC, modeOf(cast), product);
    }

    private static IntervalText fields(DataType type) {
        if (type instanceof DayTimeIntervalType dayTime) {
            return new IntervalText(DAY_TIME.get(dayTime.startField()), DAY_TIME.get(dayTime.endField()));
        }
        YearMonthIntervalType yearMonth = (YearMonthIntervalType) type;
        return new IntervalText(YEAR_MONTH.get(yearMonth.startField()), YEAR_MONTH.get(yearMonth.endField()));
    }

    private static ErrorMode modeOf(Cast cast) {
        return cast.isTryCast() ? ErrorMode.TRY : ErrorMode.ANSI;
    }
}
