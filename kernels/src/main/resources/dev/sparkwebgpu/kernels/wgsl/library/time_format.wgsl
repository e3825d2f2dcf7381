// Times as text, by a pattern. A pattern is the table that TimeStep makes: the number of steps, a word for the function
// that follows them, three words for each step, and then the bytes of the steps' names.

// One name for each value of the field from `least` to `most`, each padded with zeros to `operand` bytes. Literal text
// is the only name of TIME_NO_FIELD.
const TIME_STEP_NAME = 0u;
// From `least` to `most` digits.
const TIME_STEP_NUMBER = 1u;
// From `least` to `most` leading digits of the nanoseconds.
const TIME_STEP_FRACTION = 2u;
// A sign, then from `least` to `most` of hours, minutes and seconds. `operand` has the bits below.
const TIME_STEP_OFFSET = 3u;
// The start of an optional section.
const TIME_STEP_SECTION = 4u;

const OFFSET_HAS_COLONS = 1u;
const OFFSET_ZERO_IS_Z = 2u;

const TIME_NO_FIELD = 0u;
const TIME_YEAR = 1u;
const TIME_MONTH = 2u;
const TIME_DAY = 3u;
const TIME_DAY_OF_YEAR = 4u;
const TIME_HOUR = 5u;
const TIME_HALF_DAY = 6u;
const TIME_MINUTE = 7u;
const TIME_SECOND = 8u;
const TIME_NANOSECOND = 9u;
const TIME_OFFSET = 10u;
const TIME_ERA = 11u;
const TIME_YEAR_OF_ERA = 12u;
const TIME_QUARTER = 13u;
const TIME_WEEKDAY = 14u;
const TIME_HOUR_FROM_ONE = 15u;
const TIME_HOUR_OF_HALF_DAY = 16u;
const TIME_HOUR_OF_HALF_DAY_FROM_ONE = 17u;

const TIME_COLON = 0x3Au;
const TIME_CAPITAL_Z = 0x5Au;

struct TimeStep {
    kind: u32,
    field: u32,
    least: u32,
    most: u32,
    operand: u32,
    reserved: u32,
    depth: u32,
    section_end: u32,
    names_start: u32,
}

fn time_step(steps: Piece, index: u32) -> TimeStep {
    let shifts = vec4(0u, 8u, 16u, 24u);
    let first = (vec4(table_word(steps, 2u + 3u * index)) >> shifts) & vec4(0xFFu);
    let second = (vec4(table_word(steps, 3u + 3u * index)) >> shifts) & vec4(0xFFu);
    let names_start = table_word(steps, 4u + 3u * index);
    return TimeStep(first.x, first.y, first.z, first.w, second.x, second.y, second.z, second.w, names_start);
}

fn time_name_byte(steps: Piece, action: TimeStep, value: u32, index: u32) -> u32 {
    let at = action.names_start + (value - action.least) * action.operand + index;
    return (table_word(steps, at >> 2u) >> ((at & 3u) * 8u)) & 0xFFu;
}

// What one unit of a fraction's last digit is worth.
fn time_digit_nanoseconds(digits: u32) -> u32 {
    var nanoseconds = 1u;
    for (var place = digits; place < 9u; place++) { nanoseconds *= 10u; }
    return nanoseconds;
}

struct TimeFields {
    days: i32,
    date: CivilDate,
    day_of_year: i32,
    second_of_day: u32,
    nanosecond: u32,
    offset_seconds: i32,
}

fn time_fields(reading: i64, offset: i64) -> TimeFields {
    let days = date_of_timestamp(reading);
    let date = civil_date(days);
    let micros = bitcast<u64>(reading - i64_of_i32(days) * MICROS_PER_DAY);
    let seconds = u64_divide(micros, 1000000lu);
    let fraction = u32(micros - seconds * 1000000lu);
    let since_new_year = days - epoch_day(date.year, 1, 1);
    let offset_seconds = i32(i64_divide(offset, 1000000li));
    return TimeFields(days, date, since_new_year + 1, u32(seconds), fraction * 1000u, offset_seconds);
}

// A year comes without its sign.
fn time_field(time: TimeFields, field: u32) -> u32 {
    let year = time.date.year;
    let hour = time.second_of_day / 3600u;
    var value = 0u;
    switch (field) {
        case TIME_YEAR: { value = i32_magnitude(year); }
        case TIME_MONTH: { value = u32(time.date.month); }
        case TIME_DAY: { value = u32(time.date.day); }
        case TIME_DAY_OF_YEAR: { value = u32(time.day_of_year); }
        case TIME_HOUR: { value = hour; }
        case TIME_HALF_DAY: { value = hour / 12u; }
        case TIME_MINUTE: { value = time.second_of_day / 60u - hour * 60u; }
        case TIME_SECOND: { value = u32_remainder(time.second_of_day, 60u); }
        case TIME_NANOSECOND: { value = time.nanosecond; }
        case TIME_ERA: { value = u32(year > 0); }
        case TIME_YEAR_OF_ERA: { value = u32(select(1 - year, year, year > 0)); }
        case TIME_QUARTER: { value = u32(time.date.month + 2) / 3u; }
        case TIME_WEEKDAY: { value = u32(weekday(time.days) + 1); }
        case TIME_HOUR_FROM_ONE: { value = select(hour, 24u, hour == 0u); }
        case TIME_HOUR_OF_HALF_DAY: { value = u32_remainder(hour, 12u); }
        case TIME_HOUR_OF_HALF_DAY_FROM_ONE: { value = u32_remainder(hour + 11u, 12u) + 1u; }
        default: {}
    }
    return value;
}

// Writes the last `most` digits at most, and returns how many it wrote.
fn prepend_time_digits(value: u32, least: u32, most: u32) -> u32 {
    var rest = value;
    var written = 0u;
    for (; written < least || (rest > 0u && written < most); written++) {
        heap_prepend(DIGIT_ZERO + u32_remainder(rest, 10u));
        rest /= 10u;
    }
    return written;
}

// An offset that shows only zeros counts as zero, even if it has seconds that the pattern leaves out.
fn prepend_time_offset(seconds: i32, action: TimeStep) {
    let total = i32_magnitude(seconds);
    let shown_seconds = select(0u, u32_remainder(total, 60u), action.most == 3u);
    let units = vec3(total / 3600u, u32_remainder(total / 60u, 60u), shown_seconds);
    let is_zero = all(units == vec3(0u));
    if (is_zero && (action.operand & OFFSET_ZERO_IS_Z) != 0u) {
        heap_prepend(TIME_CAPITAL_Z);
        return;
    }
    for (var count = max(action.least, select(1u + u32(units.y > 0u), 3u, units.z > 0u)); count > 0u; count--) {
        prepend_time_digits(units[count - 1u], 2u, 2u);
        if (count > 1u && (action.operand & OFFSET_HAS_COLONS) != 0u) { heap_prepend(TIME_COLON); }
    }
    heap_prepend(select(PLUS, MINUS, seconds < 0 && !is_zero));
}

// Writes from the last step to the first. The table's second word is the most bytes that its steps can give.
fn time_text(steps: Piece, time: TimeFields) -> Piece {
    let room = table_word(steps, 1u);
    if (!heap_reserve(room)) { return Piece(); }
    heap_cursor += room;
    let end = heap_cursor;
    for (var left = table_word(steps, 0u); left > 0u; left--) {
        let action = time_step(steps, left - 1u);
        var value = time_field(time, action.field);
        if (action.kind == TIME_STEP_NAME) {
            for (var count = action.operand; count > 0u; count--) {
                let byte = time_name_byte(steps, action, value, count - 1u);
                if (byte != 0u) { heap_prepend(byte); }
            }
        } else if (action.kind == TIME_STEP_OFFSET) {
            prepend_time_offset(time.offset_seconds, action);
        } else {
            if (action.kind == TIME_STEP_FRACTION) { value /= time_digit_nanoseconds(action.most); }
            let written = prepend_time_digits(value, action.least, action.most);
            // A year of two digits has no sign. One that outgrows four letters or more has a plus.
            let negative = action.field == TIME_YEAR && time.date.year < 0 && action.most > 2u;
            if (negative || (action.least >= 4u && written > action.least)) {
                heap_prepend(select(PLUS, MINUS, negative));
            }
        }
    }
    return heap_piece(heap_cursor, end);
}
