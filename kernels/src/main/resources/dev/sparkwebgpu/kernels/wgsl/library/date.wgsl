// The proleptic Gregorian calendar. A date is a count of days since 1970-01-01; every i32 is one.

const DAYS_PER_ERA = 146097; // 400 years
const MICROS_PER_DAY = 86400000000li;

struct CivilDate {
    year: i32,
    month: i32,
    day: i32,
}

// Years are counted from March, so that the leap day comes last.
fn civil_date(days: i32) -> CivilDate {
    let whole_eras = i32_floor_divide(days, DAYS_PER_ERA);
    let since_year_zero = u32(days - whole_eras * DAYS_PER_ERA) + 719468u;
    let day_of_era = u32_remainder(since_year_zero, u32(DAYS_PER_ERA));
    let year_of_era = (day_of_era - day_of_era / 1460u + day_of_era / 36524u - day_of_era / 146096u) / 365u;
    let since_march = day_of_era - (365u * year_of_era + year_of_era / 4u - year_of_era / 100u);
    let months = (5u * since_march + 2u) / 153u;
    let era = whole_eras + i32(since_year_zero / u32(DAYS_PER_ERA));
    return CivilDate(
        era * 400 + i32(year_of_era) + i32(months >= 10u),
        select(i32(months) + 3, i32(months) - 9, months >= 10u),
        i32(since_march - (153u * months + 2u) / 5u) + 1);
}

// It wraps for a date outside the range of i32.
fn epoch_day(year: i32, month: i32, day: i32) -> i32 {
    let from_march = year - i32(month <= 2);
    let era = i32_floor_divide(from_march, 400);
    let year_of_era = u32(from_march - era * 400);
    let since_march = (153u * u32(select(month - 3, month + 9, month <= 2)) + 2u) / 5u;
    let day_of_era = 365u * year_of_era + year_of_era / 4u - year_of_era / 100u + since_march;
    return era * DAYS_PER_ERA + i32(day_of_era) + day - 719469;
}

fn civil_epoch_day(date: CivilDate) -> i32 {
    return epoch_day(date.year, date.month, date.day);
}

// Whether all of a year's days fit an i32.
fn year_is_in_range(year: i32) -> bool {
    return year > -5877641 && year < 5881580;
}

fn month_length(year: i32, month: i32) -> i32 {
    return epoch_day(year + i32(month == 12), select(month + 1, 1, month == 12), 1) - epoch_day(year, month, 1);
}

fn date_exists(year: i32, month: i32, day: i32) -> bool {
    return month >= 1 && month <= 12 && day >= 1 && day <= month_length(year, month);
}

fn day_of_year(days: i32) -> i32 {
    return days - epoch_day(civil_date(days).year, 1, 1) + 1;
}

// Monday is 0.
fn weekday(days: i32) -> i32 {
    return i32(u32_remainder(u32(i32_remainder(days, 7) + 10), 7u));
}

// An ISO week belongs to the year of its Thursday. The calendar repeats each era, which keeps that day in range.
fn iso_thursday(days: i32) -> i32 {
    return i32_remainder(days, DAYS_PER_ERA) - weekday(days) + 3;
}

fn iso_week(days: i32) -> i32 {
    return i32(u32(day_of_year(iso_thursday(days)) + 6) / 7u);
}

fn iso_year(days: i32) -> i32 {
    return civil_date(iso_thursday(days)).year + i32_divide(days, DAYS_PER_ERA) * 400;
}

// The day is clamped to the length of the new month.
fn months_later(date: CivilDate, months: i32) -> CivilDate {
    let years = i32_floor_divide(months, 12);
    let month = date.month + (months - years * 12);
    let year = date.year + years + i32(month > 12);
    let wrapped = select(month, month - 12, month > 12);
    return CivilDate(year, wrapped, min(date.day, month_length(year, wrapped)));
}

fn date_of_timestamp(micros: i64) -> i32 {
    return i32(i64_floor_divide(micros, MICROS_PER_DAY));
}

// Within some centuries of either end of the range, where an offset or a truncation might overflow.
fn timestamp_is_extreme(micros: i64) -> bool {
    return i64_magnitude(micros) > 9200000000000000000lu;
}

// Whether all of a year's microseconds fit an i64.
fn year_has_timestamps(year: i32) -> bool {
    return year > -290308 && year < 294247;
}

fn timestamp_months_later(micros: i64, months: i32) -> i64 {
    let days = date_of_timestamp(micros);
    return micros + i64_of_i32(civil_epoch_day(months_later(civil_date(days), months)) - days) * MICROS_PER_DAY;
}

fn second_of_day(micros: i64) -> u32 {
    return u32(i32(i64_divide(micros - i64_floor_divide(micros, MICROS_PER_DAY) * MICROS_PER_DAY, 1000000li)));
}

// Whole months, as java.time counts them: a last day that is not complete does not count.
fn whole_months_between(start: i64, end: i64) -> i32 {
    let start_day = date_of_timestamp(start);
    let end_day = date_of_timestamp(end);
    let start_time = start - i64_of_i32(start_day) * MICROS_PER_DAY;
    let end_time = end - i64_of_i32(end_day) * MICROS_PER_DAY;
    var last_day = end_day;
    if (end_day > start_day && end_time < start_time) { last_day--; }
    if (end_day < start_day && end_time > start_time) { last_day++; }
    let first = civil_date(start_day);
    let last = civil_date(last_day);
    return i32_divide(((last.year - first.year) * 12 + last.month - first.month) * 32 + last.day - first.day, 32);
}

fn timestamp_of(days: i32, seconds_into_day: u32) -> i64 {
    return i64_of_i32(days) * MICROS_PER_DAY + i64_of(seconds_into_day, 0u) * 1000000li;
}

// The 60th second, without a fraction, is the start of the next minute.
fn time_exists(hour: i32, minute: i32, micros: i64) -> bool {
    return hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && micros >= 0li && micros <= 60000000li;
}

// Spark's months_between, as the bits of a double. Each time is a date and the microseconds since that day began. The
// same day of two months, or their last days, are whole months apart. Otherwise a month counts as 31 days.
fn fractional_months(end_day: i32, end_time: i64, start_day: i32, start_time: i64, rounds: bool) -> u64 {
    let end = civil_date(end_day);
    let start = civil_date(start_day);
    let months = i64_to_double(i64_of_i32((end.year - start.year) * 12 + end.month - start.month));
    let are_last = end.day == month_length(end.year, end.month) && start.day == month_length(start.year, start.month);
    if (end.day == start.day || are_last) { return months; }
    let in_day = i64_divide(end_time, 1000000li) - i64_divide(start_time, 1000000li);
    let seconds = i64_of_i32((end.day - start.day) * 86400) + in_day;
    let exact = double_add(months, double_divide(i64_to_double(seconds), i64_to_double(2678400li)));
    if (!rounds) { return exact; }
    let scale = i64_to_double(100000000li);
    let half = 0x3FE0000000000000lu;
    return double_divide(i64_to_double(double_to_i64(double_add(double_multiply(exact, scale), half), FLOOR)), scale);
}
