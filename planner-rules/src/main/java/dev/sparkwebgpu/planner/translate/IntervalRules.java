package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Dates;
import dev.sparkwebgpu.kernels.expr.function.Failure;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TimeVersions;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.DateAddInterval;
import org.apache.spark.sql.catalyst.expressions.DateAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.DivideDTInterval;
import org.apache.spark.sql.catalyst.expressions.DivideYMInterval;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalDays;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalHours;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalMinutes;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalMonths;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalSeconds;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalYears;
import org.apache.spark.sql.catalyst.expressions.MakeDTInterval;
import org.apache.spark.sql.catalyst.expressions.MakeYMInterval;
import org.apache.spark.sql.catalyst.expressions.MultiplyDTInterval;
import org.apache.spark.sql.catalyst.expressions.MultiplyYMInterval;
import org.apache.spark.sql.catalyst.expressions.SubtractDates;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.catalyst.expressions.TimestampAddYMInterval;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.CalendarInterval;

/** Arithmetic with intervals, and their fields. An overflow is an error in any mode. */
final class IntervalRules {
    static final String NO_INTEGER = "the number is not an integer";

    private static final Expr MONTHS_PER_YEAR = Constant.ofInt(12);
    private static final Expr DAY = Literals.micros(ChronoUnit.DAYS);
    private static final Expr HOUR = Literals.micros(ChronoUnit.HOURS);
    private static final Expr MINUTE = Literals.micros(ChronoUnit.MINUTES);
    // In the order in which DayTimeIntervalType numbers its fields.
    private static final List<Expr> DAY_TIME_FIELDS = List.of(DAY, HOUR, MINUTE, Literals.micros(ChronoUnit.SECONDS));

    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.plain(
                    DateAddYMInterval.class, "a date or timestamp plus or minus an interval", Dates.ADD_MONTHS),
            FunctionRule.of(DateAddInterval.class, "", IntervalRules::datePlusCalendarInterval)
                    .taking(IntervalRules::allButCalendarLiteral),
            FunctionRule.of(
                    TimestampAddYMInterval.class,
                    "",
                    (add, call) ->
                            call.retyped(plusMonths(TimestampRules.clockOf(add), call.scalar(0), call.scalar(1)))),
            FunctionRule.of(TimeVersions.ADD_INTERVAL, "", IntervalRules::timestampPlusInterval)
                    .taking(IntervalRules::allButCalendarLiteral),
            FunctionRule.of(
                    SubtractDates.class,
                    "a date minus a date",
                    (subtract, call) -> call.applyTo(
                            Dates.MIDNIGHT,
                            ErrorMode.LEGACY,
                            new Expr(Arithmetic.SUBTRACT, Primitive.INT, ErrorMode.ANSI, call.scalars()))),
            FunctionRule.of(
                    SubtractTimestamps.class,
                    "a timestamp minus a timestamp",
                    (subtract, call) -> call.applyTo(
                            Arithmetic.SUBTRACT,
                            ErrorMode.ANSI,
                            TimestampRules.clockOf(subtract).reading(call.scalar(0)),
                            TimestampRules.clockOf(subtract).reading(call.scalar(1)))),
            FunctionRule.of(MakeDTInterval.class, "`make_dt_interval`", (make, call) -> dayTimeInterval(call)),
            FunctionRule.of(
                    MakeYMInterval.class,
                    "`make_ym_interval`",
                    (make, call) -> call.retyped(plus(product(MONTHS_PER_YEAR, call.scalar(0)), call.scalar(1)))),
            scaled(MultiplyDTInterval.class, "a day-time interval times a number", IntervalRules::product),
            scaled(MultiplyYMInterval.class, "a year-month interval times a number", IntervalRules::product),
            scaled(DivideDTInterval.class, "a day-time interval over a number", IntervalRules::share),
            scaled(DivideYMInterval.class, "a year-month interval over a number", IntervalRules::share),
            field(
                    ExtractANSIIntervalYears.class,
                    "`extract` from an interval",
                    months -> quotient(months, MONTHS_PER_YEAR)),
            field(ExtractANSIIntervalMonths.class, "", months -> remainder(months, MONTHS_PER_YEAR)),
            field(ExtractANSIIntervalDays.class, "", micros -> quotient(micros, DAY)),
            field(ExtractANSIIntervalHours.class, "", micros -> quotient(remainder(micros, DAY), HOUR)),
            field(ExtractANSIIntervalMinutes.class, "", micros -> quotient(remainder(micros, HOUR), MINUTE)),
            FunctionRule.of(
                    ExtractANSIIntervalSeconds.class,
                    "",
                    (seconds, call) -> call.retyped(remainder(call.scalar(0), MINUTE))));

    private IntervalRules() {}

    /**
     * Casts an interval to another interval type. Anything below the new type's last field is dropped, unless that
     * field is seconds.
     */
    static Expr narrowedTo(DataType type, Expr interval) {
        boolean hasFraction =
                type instanceof DayTimeIntervalType dayTime && dayTime.endField() == DayTimeIntervalType.SECOND();
        return hasFraction ? interval : multipleOf(lastField(type), interval);
    }

    /** How many whole units of its last field an interval has. */
    static Expr units(DataType type, Expr interval) {
        return quotient(interval, lastField(type));
    }

    private static Expr lastField(DataType type) {
        if (type instanceof DayTimeIntervalType dayTime) {
            return DAY_TIME_FIELDS.get(dayTime.endField());
        }
        return ((YearMonthIntervalType) type).endField() == YearMonthIntervalType.YEAR()
                ? MONTHS_PER_YEAR
                : Constant.ofInt(1);
    }

    /** The seconds are a decimal with six places, so their digits are microseconds. */
    private static Expr dayTimeInterval(Call call) {
        Expr micros = call.retyped(call.scalar(DayTimeIntervalType.SECOND()));
        for (int field = 0; field < DayTimeIntervalType.SECOND(); field++) {
            micros = plus(micros, product(DAY_TIME_FIELDS.get(field), call.scalar(field)));
        }
        return micros;
    }

    /** No kernel holds a calendar interval, but the parts of a literal are plain numbers. */
    private static List<Expression> allButCalendarLiteral(Expression add) {
        return calendarLiteral(add).isPresent() ? List.of(add.children().head()) : Scala.list(add.children());
    }

    private static Optional<CalendarInterval> calendarLiteral(Expression add) {
        return Literals.valueOf(add.children().last(), CalendarInterval.class);
    }

    private static Expr datePlusCalendarInterval(DateAddInterval add, Call call) {
        CalendarInterval interval = calendarLiteral(add).orElseThrow();
        Expr date = call.scalar(0);
        if (interval.microseconds == 0) {
            return plus(
                    Expr.of(Dates.ADD_MONTHS, Primitive.DATE, date, Constant.ofInt(interval.months)),
                    Constant.ofInt(interval.days));
        }
        if (add.ansiEnabled()) {
            return Failure.when(Terms.isPresent(date), date);
        }
        WallClock clock = TimestampRules.clockOf(add);
        return clock.date(plusCalendarInterval(clock, clock.startOfDay(date), interval));
    }

    private static Expr timestampPlusInterval(Expression add, Call call) {
        WallClock clock = TimestampRules.clockOf(add);
        return call.retyped(calendarLiteral(add)
                .map(interval -> plusCalendarInterval(clock, call.scalar(0), interval))
                .orElseGet(() -> plusDayTime(clock, call.scalar(0), call.scalar(1))));
    }

    /** Months, and then days, are added to the wall clock's reading. The rest is added as elapsed time. */
    private static Expr plusCalendarInterval(WallClock clock, Expr start, CalendarInterval interval) {
        Expr months = plusMonths(clock, start, Constant.ofInt(interval.months));
        Expr days = Expr.of(Dates.MIDNIGHT, Primitive.MICROSECONDS, Constant.ofInt(interval.days));
        return plus(
                plusDays(clock, months, days), Constant.of(Primitive.MICROSECONDS, Datum.of(interval.microseconds)));
    }

    private static Expr plusDayTime(WallClock clock, Expr start, Expr interval) {
        return plus(plusDays(clock, start, multipleOf(DAY, interval)), remainder(interval, DAY));
    }

    static Expr plusDays(WallClock clock, Expr start, Expr microsOfDays) {
        return clock.adjusted(start, reading -> plus(reading, microsOfDays));
    }

    static Expr plusMonths(WallClock clock, Expr start, Expr months) {
        return clock.adjusted(
                start, reading -> Expr.of(Dates.ADD_MONTHS_TO_TIMESTAMP, reading.type(), reading, months));
    }

    private static <E extends BinaryExpression> FunctionRule<E> scaled(
            Class<E> type, String written, BinaryOperator<Expr> scaling) {
        return FunctionRule.<E>of(type, written, (scale, call) -> scaling.apply(call.scalar(0), call.scalar(1)))
                .onlyIf(scale -> scale.right().dataType() instanceof IntegralType, NO_INTEGER);
    }

    private static <E extends Expression> FunctionRule<E> field(
            Class<E> type, String written, UnaryOperator<Expr> field) {
        return FunctionRule.of(
                type,
                written,
                (extract, call) -> call.applyTo(Conversion.NUMERIC, ErrorMode.LEGACY, field.apply(call.scalar(0))));
    }

    /** An interval times an integer of any width. */
    static Expr product(Expr interval, Expr factor) {
        return inLongs(Arithmetic.MULTIPLY, interval, factor);
    }

    private static Expr share(Expr interval, Expr divisor) {
        return inLongs(Dates.SHARE, interval, divisor);
    }

    private static Expr inLongs(Operation operation, Expr interval, Expr integer) {
        List<Expr> operands = List.of(Conversion.toLong(interval), Conversion.toLong(integer));
        Expr wide = new Expr(operation, Primitive.LONG, ErrorMode.ANSI, operands);
        return new Expr(Conversion.NUMERIC, interval.type(), ErrorMode.ANSI, List.of(wide));
    }

    static Expr plus(Expr time, Expr amount) {
        return new Expr(Arithmetic.ADD, time.type(), ErrorMode.ANSI, List.of(time, amount));
    }

    private static Expr multipleOf(Expr unit, Expr interval) {
        return Expr.of(Arithmetic.MULTIPLY, interval.type(), quotient(interval, unit), unit);
    }

    static Expr quotient(Expr interval, Expr unit) {
        return Expr.of(Arithmetic.QUOTIENT, interval.type(), interval, unit);
    }

    private static Expr remainder(Expr interval, Expr unit) {
        return Expr.of(Arithmetic.REMAINDER, interval.type(), interval, unit);
    }
}
