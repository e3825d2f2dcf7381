package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Dates;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AddMonths;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateFromUnixDate;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.DayName;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.DayOfWeek;
import org.apache.spark.sql.catalyst.expressions.DayOfYear;
import org.apache.spark.sql.catalyst.expressions.LastDay;
import org.apache.spark.sql.catalyst.expressions.MakeDate;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.MonthName;
import org.apache.spark.sql.catalyst.expressions.NextDay;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.TruncInstant;
import org.apache.spark.sql.catalyst.expressions.UnixDate;
import org.apache.spark.sql.catalyst.expressions.WeekDay;
import org.apache.spark.sql.catalyst.expressions.WeekOfYear;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.catalyst.expressions.YearOfWeek;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** Calendar fields and date arithmetic. */
final class DateRules {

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
            FunctionRule.plain(DateAdd.class, "`date_add`, a date plus days", Dates.ADD_DAYS),
            FunctionRule.plain(DateSub.class, "`date_sub`", Dates.SUBTRACT_DAYS),
            FunctionRule.plain(DateDiff.class, "`datediff`", Dates.SUBTRACT_DAYS),
            FunctionRule.plain(AddMonths.class, "`add_months`", Dates.ADD_MONTHS),
            FunctionRule.plain(LastDay.class, "`last_day`", Dates.LAST_DAY),
            FunctionRule.of(TruncDate.class, "`trunc`", (trunc, call) -> startOfPeriod(trunc, call.scalar(0)))
                    .onlyIf(DateRules::isPeriod, "the unit is not a literal year, quarter, month or week"),
            FunctionRule.of(
                    MakeDate.class,
                    "`make_date`",
                    (make, call) -> call.apply(Dates.MAKE_DATE, Call.ansiIf(make.failOnError()))),
            FunctionRule.of(
                            NextDay.class,
                            "`next_day`",
                            (next, call) -> call.applyTo(
                                    Dates.NEXT_DAY,
                                    ErrorMode.LEGACY,
                                    call.scalar(0),
                                    Constant.ofInt(dayOfWeek(next).orElseThrow())))
                    .taking(next -> List.of(next.startDate()))
                    .onlyIf(next -> dayOfWeek(next).isPresent(), "the day of the week is not a valid literal"),
            FunctionRule.of(DayName.class, "`dayname`", (name, call) -> dayName(call.scalar(0))),
            FunctionRule.of(MonthName.class, "`monthname`", (name, call) -> monthName(call.scalar(0))),
            FunctionRule.plain(UnixDate.class, "`unix_date`", Conversion.REINTERPRET),
            FunctionRule.plain(DateFromUnixDate.class, "`date_from_unix_date`", Conversion.REINTERPRET));

    private DateRules() {}

    private static Optional<Integer> dayOfWeek(NextDay next) {
        try {
            return Literals.valueOf(next.dayOfWeek(), UTF8String.class).map(DateTimeUtils::getDayOfWeekFromString);
        } catch (IllegalArgumentException invalid) {
            return Optional.empty();
        }
    }

    private static Term dayName(Expr date) {
        return name(
                Expr.of(Dates.WEEKDAY, Primitive.INT, date),
                Stream.of(java.time.DayOfWeek.values()).map(day -> day.getDisplayName(TextStyle.SHORT, Locale.US)));
    }

    private static Term monthName(Expr date) {
        return name(
                Expr.of(
                        Arithmetic.SUBTRACT,
                        Primitive.INT,
                        Expr.of(Dates.MONTH, Primitive.INT, date),
                        Constant.ofInt(1)),
                Stream.of(java.time.Month.values()).map(month -> month.getDisplayName(TextStyle.SHORT, Locale.US)));
    }

    private static Term name(Expr index, Stream<String> names) {
        List<Term> literals = names.map(name -> Literals.term(UTF8String.fromString(name), DataTypes.StringType))
                .toList();
        return Terms.onlyIf(Terms.isPresent(index), Terms.choose(index, literals));
    }

    static boolean isPeriod(TruncInstant trunc) {
        return unit(trunc).equals(WEEK) || MONTHS_PER_PERIOD.containsKey(unit(trunc));
    }

    static Expr startOfPeriod(TruncInstant trunc, Expr date) {
        Integer months = MONTHS_PER_PERIOD.get(unit(trunc));
        return months == null
                ? Expr.of(Dates.WEEK_START, Primitive.DATE, date)
                : Expr.of(Dates.PERIOD_START, Primitive.DATE, date, Constant.ofInt(months));
    }

    static String unit(TruncInstant trunc) {
        return Literals.valueOf(trunc.format(), UTF8String.class)
                .map(unit -> unit.toString().toUpperCase(Locale.ROOT))
                .orElse("");
    }
}
