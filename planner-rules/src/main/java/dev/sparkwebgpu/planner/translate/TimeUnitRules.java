package dev.sparkwebgpu.planner.translate;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Dates;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import dev.sparkwebgpu.runtime.spark.TimeVersions;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.TimestampAdd;
import org.apache.spark.sql.catalyst.expressions.TimestampDiff;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;

/** Functions of timestamps that name a unit. */
final class TimeUnitRules {
    private static final String NO_UNIT = "the unit is not a valid literal";
    private static final Map<String, ChronoUnit> OF_FIXED_LENGTH = Map.of(
            "MICROSECOND", ChronoUnit.MICROS,
            "MILLISECOND", ChronoUnit.MILLIS,
            "SECOND", ChronoUnit.SECONDS,
            "MINUTE", ChronoUnit.MINUTES,
            "HOUR", ChronoUnit.HOURS,
            "DAY", ChronoUnit.DAYS,
            "WEEK", ChronoUnit.WEEKS);
    private static final Map<String, Integer> IN_MONTHS = Map.of("MONTH", 1, "QUARTER", 3, "YEAR", 12);

    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.of(TruncTimestamp.class, "`date_trunc`", TimeUnitRules::truncate)
                    .taking(trunc -> List.of(trunc.timestamp()))
                    .onlyIf(trunc -> DateRules.isPeriod(trunc) || OF_FIXED_LENGTH.containsKey(unit(trunc)), NO_UNIT),
            FunctionRule.of(TimestampAdd.class, "`timestampadd`", TimeUnitRules::add)
                    .onlyIf(add -> isUnit(add.unit()), NO_UNIT),
            FunctionRule.of(TimestampDiff.class, "`timestampdiff`", TimeUnitRules::difference)
                    .onlyIf(difference -> isUnit(difference.unit()), NO_UNIT));

    private TimeUnitRules() {}

    private static Expr truncate(TruncTimestamp trunc, Call call) {
        WallClock clock = new WallClock(trunc.zoneId());
        Expr instant = call.scalar(0);
        if (DateRules.isPeriod(trunc)) {
            Expr firstDay = DateRules.startOfPeriod(trunc, clock.date(instant));
            return TimeVersions.PERIODS_KEEP_OFFSET ? clock.startOfDay(firstDay, instant) : clock.startOfDay(firstDay);
        }
        ChronoUnit unit = fixed(unit(trunc));
        UnaryOperator<Expr> floor = time -> Expr.of(Dates.FLOOR, time.type(), time, Literals.micros(unit));
        // Offsets are whole seconds, so they do not matter to the smaller units.
        return unit.compareTo(ChronoUnit.SECONDS) <= 0 ? floor.apply(instant) : clock.adjusted(instant, floor);
    }

    /**
     * Days and larger units are added to the wall clock's reading. Hours and smaller units are added as elapsed time.
     */
    private static Expr add(TimestampAdd add, Call call) {
        WallClock clock = new WallClock(add.zoneIdForType(add.timestamp().dataType()));
        Expr count = call.scalar(0);
        Expr start = call.scalar(1);
        Integer months = IN_MONTHS.get(upper(add.unit()));
        if (months != null) {
            return call.retyped(
                    IntervalRules.plusMonths(clock, start, IntervalRules.product(Constant.ofInt(months), count)));
        }
        ChronoUnit unit = fixed(add.unit());
        Expr micros = IntervalRules.product(Literals.micros(unit), count);
        return call.retyped(
                unit.isDateBased() ? IntervalRules.plusDays(clock, start, micros) : IntervalRules.plus(start, micros));
    }

    private static Expr difference(TimestampDiff difference, Call call) {
        WallClock clock = TimestampRules.clockOf(difference);
        Expr start = clock.reading(call.scalar(0));
        Expr end = clock.reading(call.scalar(1));
        Integer months = IN_MONTHS.get(upper(difference.unit()));
        if (months != null) {
            Expr between = Expr.of(Dates.MONTHS_BETWEEN, Primitive.INT, start, end);
            return Conversion.toLong(IntervalRules.quotient(between, Constant.ofInt(months)));
        }
        Expr micros = new Expr(Arithmetic.SUBTRACT, Primitive.LONG, ErrorMode.ANSI, List.of(end, start));
        return IntervalRules.quotient(micros, Literals.micros(fixed(difference.unit())));
    }

    private static String unit(TruncTimestamp trunc) {
        return DateRules.unit(trunc).equals("DD") ? "DAY" : DateRules.unit(trunc);
    }

    private static boolean isUnit(String name) {
        return OF_FIXED_LENGTH.containsKey(upper(name)) || IN_MONTHS.containsKey(upper(name));
    }

    private static ChronoUnit fixed(String name) {
        return requireNonNull(OF_FIXED_LENGTH.get(upper(name)));
    }

    private static String upper(String name) {
        return name.toUpperCase(Locale.ROOT);
    }
}
