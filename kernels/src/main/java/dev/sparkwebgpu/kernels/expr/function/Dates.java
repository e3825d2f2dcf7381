package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.expr.WgslFunction;

/** Calendar fields and arithmetic, on dates and on timestamps without a time zone. */
public final class Dates {
    public static final WgslFunction YEAR = WgslFunction.of("civil_date($0).year");
    public static final WgslFunction QUARTER = WgslFunction.of("i32_divide(civil_date($0).month + 2, 3)");
    public static final WgslFunction MONTH = WgslFunction.of("civil_date($0).month");
    public static final WgslFunction DAY_OF_MONTH = WgslFunction.of("civil_date($0).day");
    public static final WgslFunction DAY_OF_YEAR = WgslFunction.of("day_of_year($0)");
    /** Sunday is 1. */
    public static final WgslFunction DAY_OF_WEEK = WgslFunction.of("i32_remainder(weekday($0) + 1, 7) + 1");
    /** Monday is 0. */
    public static final WgslFunction WEEKDAY = WgslFunction.of("weekday($0)");

    public static final WgslFunction ISO_WEEK = WgslFunction.of("iso_week($0)");
    public static final WgslFunction ISO_YEAR = WgslFunction.of("iso_year($0)");
    public static final WgslFunction HOUR = WgslFunction.of("i32(second_of_day($0) / 3600u)");
    public static final WgslFunction MINUTE = WgslFunction.of("i32(u32_remainder(second_of_day($0) / 60u, 60u))");
    public static final WgslFunction SECOND = WgslFunction.of("i32(u32_remainder(second_of_day($0), 60u))");
    public static final WgslFunction MICROS_OF_MINUTE =
            WgslFunction.of("$0 - i64_floor_divide($0, 60000000li) * 60000000li");
    public static final WgslFunction DATE_OF_TIMESTAMP = WgslFunction.of("date_of_timestamp($0)");
    /** A timestamp in units of {@code $1} microseconds, rounded down. */
    public static final WgslFunction WHOLE_UNITS = WgslFunction.of("i64_floor_divide($0, $1)");
    /** A timestamp rounded down to a multiple of {@code $1} microseconds. */
    public static final WgslFunction FLOOR =
            WgslFunction.of("i64_floor_divide($0, $1) * $1").errorIf("i64_floor_divide($0, $1) * $1 > $0");

    public static final WgslFunction MIDNIGHT = WgslFunction.of("i64_of_i32($0) * MICROS_PER_DAY")
            .errorIf("i64_product_overflows(i64_of_i32($0), MICROS_PER_DAY)");
    public static final WgslFunction ADD_DAYS = WgslFunction.of("$0 + $1");
    public static final WgslFunction SUBTRACT_DAYS = WgslFunction.of("$0 - $1");
    public static final WgslFunction ADD_MONTHS = WgslFunction.of("civil_epoch_day(months_later(civil_date($0), $1))")
            .errorIf("!year_is_in_range(months_later(civil_date($0), $1).year)");
    public static final WgslFunction ADD_MONTHS_TO_TIMESTAMP = WgslFunction.of("timestamp_months_later($0, $1)")
            .errorIf("!year_has_timestamps(months_later(civil_date(date_of_timestamp($0)), $1).year)");
    public static final WgslFunction MONTHS_BETWEEN = WgslFunction.of("whole_months_between($0, $1)");
    /** An interval over an integer, both as longs, rounded half up. Only the smallest over -1 overflows. */
    public static final WgslFunction SHARE = WgslFunction.of("i64_divide_rounded($0, $1, HALF_UP)")
            .errorIf("$1 == 0li || ($1 == -1li && i64_product_overflows($0, $1))");

    public static final WgslFunction LAST_DAY =
            WgslFunction.of("$0 - civil_date($0).day + month_length(civil_date($0).year, civil_date($0).month)");
    /** The first day of the period of {@code $1} months that holds a date. */
    public static final WgslFunction PERIOD_START = WgslFunction.of(
                    "epoch_day(civil_date($0).year, i32_divide(civil_date($0).month - 1, $1) * $1 + 1, 1)")
            .errorIf("!year_is_in_range(civil_date($0).year)");

    public static final WgslFunction WEEK_START =
            WgslFunction.of("$0 - weekday($0)").errorIf("!year_is_in_range(civil_date($0).year)");
    public static final WgslFunction MAKE_DATE = WgslFunction.of("epoch_day($0, $1, $2)")
            .invalidIf("!date_exists($0, $1, $2)")
            .errorIf("!year_is_in_range($0)");

    /** The year, month, day, hour, minute and microseconds. Spark's answer varies if the last do not fit an int. */
    public static final WgslFunction MAKE_TIMESTAMP = WgslFunction.of(
                    "timestamp_of(epoch_day($0, $1, $2), u32(($3 * 60 + $4) * 60)) + $5")
            .invalidIf("!date_exists($0, $1, $2) || !time_exists($3, $4, $5)")
            .errorIf("!year_has_timestamps($0) || i64_of_i32(i32($5)) != $5")
            .withCodeSize(8);

    /** The first date after {@code $0} that is on the day of the week {@code $1}, where Thursday is 0. */
    public static final WgslFunction NEXT_DAY =
            WgslFunction.of("$0 + 1 + i32_remainder(i32_remainder($1 - 1 - $0, 7) + 7, 7)");

    /** The end's date and time of day, the same of the start, and whether to round to eight places. */
    public static final WgslFunction FRACTIONAL_MONTHS =
            WgslFunction.of("fractional_months($0, $1, $2, $3, $4)").withCodeSize(40);

    private Dates() {}
}
