package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Dates;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.AddMonths;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateFromUnixDate;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.DayOfWeek;
import org.apache.spark.sql.catalyst.expressions.DayOfYear;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.LastDay;
import org.apache.spark.sql.catalyst.expressions.MakeDate;
import org.apache.spark.sql.catalyst.expressions.Minute;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.Second;
import org.apache.spark.sql.catalyst.expressions.SubtractDates;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.UnixDate;
import org.apache.spark.sql.catalyst.expressions.UnixMicros;
import org.apache.spark.sql.catalyst.expressions.WeekDay;
import org.apache.spark.sql.catalyst.expressions.WeekOfYear;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.catalyst.expressions.YearOfWeek;
import org.apache.spark.unsafe.types.UTF8String;

/** Calendar fields and date arithmetic. */
final class DateRules {
    static final String NOT_UTC = "it needs a time zone other than UTC";

    private static final Map<String, Integer> MONTHS_PER_PERIOD =
            Map.of("YEAR", 12, "YYYY", 12, "YY", 12, "QUARTER", 3, "MONTH", 1, "MM", 1, "MON", 1);
    private static final String WEEK = "WEEK";

    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.plain(Year.class, "`year`", Dates.YEAR),
            FunctionRule.plain(Quarter.class, "`quarter`", Dates.QUARTER),
            FunctionRule.plain(Month.class, "`month`", Dates.MONTH),
            FunctionRule.plain(DayOfMonth.class, "`day`", Dates.DAY_OF_MONTH),
            FunctionRule.plain(DayOfYear.class, "`dayofyear`", Dates.DAY_OF_YEAR),
            FunctionRule.plain(DayOfWeek.class, "`dayofweek`", Dates.DAY_OF_WEEK),
            FunctionRule.plain(WeekDay.class, "`weekday`", Dates.WEEKDAY),
            FunctionRule.plain(WeekOfYear.class, "`weekofyear`", Dates.ISO_WEEK),
            FunctionRule.plain(YearOfWeek.class, "`extract(YEAROFWEEK FROM x)`", Dates.ISO_YEAR),
            timeField(Hour.class, "`hour`", Dates.HOUR),
            timeField(Minute.class, "`minute`", Dates.MINUTE),
            timeField(Second.class, "`second`", Dates.SECOND),
            FunctionRule.plain(DateAdd.class, "`date_add`, a date plus days", Dates.ADD_DAYS),
            FunctionRule.plain(DateSub.class, "`date_sub`", Dates.SUBTRACT_DAYS),
            FunctionRule.plain(DateDiff.class, "`datediff`", Dates.SUBTRACT_DAYS),
            FunctionRule.of(
                    SubtractDates.class,
                    "a date minus a date",
                    (subtract, call) -> call.applyTo(
                            Dates.MIDNIGHT,
                            ErrorMode.LEGACY,
                            new Expr(Arithmetic.SUBTRACT, Primitive.INT, ErrorMode.ANSI, call.scalars()))),
            FunctionRule.plain(AddMonths.class, "`add_months`", Dates.ADD_MONTHS),
            FunctionRule.plain(DateAddYMInterval.class, "a date plus months or years", Dates.ADD_MONTHS),
            FunctionRule.plain(LastDay.class, "`last_day`", Dates.LAST_DAY),
            FunctionRule.of(TruncDate.class, "`trunc`", DateRules::truncate)
                    .onlyIf(
                            trunc -> period(trunc).equals(WEEK) || MONTHS_PER_PERIOD.containsKey(period(trunc)),
                            "the unit is not a literal year, quarter, month or week"),
            FunctionRule.of(
                    MakeDate.class,
                    "`make_date`",
                    (make, call) -> call.apply(Dates.MAKE_DATE, Call.ansiIf(make.failOnError()))),
            FunctionRule.plain(UnixDate.class, "`unix_date`", Conversion.REINTERPRET),
            FunctionRule.plain(DateFromUnixDate.class, "`date_from_unix_date`", Conversion.REINTERPRET),
            FunctionRule.plain(UnixMicros.class, "`unix_micros`", Conversion.REINTERPRET));

    private DateRules() {}

    private static <E extends Expression & TimeZoneAwareExpression> FunctionRule<E> timeField(
            Class<E> type, String written, Dates field) {
        return FunctionRule.plain(type, written, field)
                .onlyIf(time -> isUtc(time.zoneIdForType(time.children().head().dataType())), NOT_UTC);
    }

    static boolean isUtc(ZoneId zone) {
        return zone.normalized().equals(ZoneOffset.UTC);
    }

    private static Expr truncate(TruncDate trunc, Call call) {
        Integer months = MONTHS_PER_PERIOD.get(period(trunc));
        return months == null
                ? call.applyTo(Dates.WEEK_START, ErrorMode.LEGACY, call.scalar(0))
                : call.applyTo(Dates.PERIOD_START, ErrorMode.LEGACY, call.scalar(0), Constant.ofInt(months));
    }

    private static String period(TruncDate trunc) {
        return Literals.valueOf(trunc.format(), UTF8String.class)
                .map(unit -> unit.toString().toUpperCase(Locale.ROOT))
                .orElse("");
    }
}
