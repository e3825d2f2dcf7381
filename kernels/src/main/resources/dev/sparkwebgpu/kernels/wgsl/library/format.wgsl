// Numbers, times and intervals as SQL's cast writes them. Each is written from its last character to its first.

const TEN_TO_THE_19 = 10000000000000000000lu;

// A magnitude of up to 38 digits: the last 19, and those before them.
alias Digits = vec2<u64>;

fn digits_of_big(value: Big) -> Digits {
    let division = big_divide_magnitudes(big_abs(value), Big(TEN_TO_THE_19, 0lu, 0lu, 0lu));
    return Digits(division.remainder.x, division.quotient.x);
}

fn digits_of_long(value: i64) -> Digits {
    return Digits(i64_magnitude(value), 0lu);
}

fn digit_count(digits: Digits) -> u32 {
    var count = select(1u, 20u, digits.y != 0lu);
    for (var rest = select(digits.x, digits.y, digits.y != 0lu); rest >= 10lu; rest = u64_tenth(rest)) { count++; }
    return count;
}

// Writes exactly `count` digits, with a point before the last `scale` of them.
fn prepend_digits(digits: Digits, count: u32, scale: u32) {
    var rest = digits.x;
    for (var written = 0u; written < count; written++) {
        if (written == 19u) { rest = digits.y; }
        if (written == scale && scale > 0u) { heap_prepend(POINT); }
        let tenth = u64_tenth(rest);
        heap_prepend(DIGIT_ZERO + u32(rest - tenth * 10lu));
        rest = tenth;
    }
}

fn prepend_padded(value: u32, least_digits: u32) {
    let digits = Digits(u64(value), 0lu);
    prepend_digits(digits, max(digit_count(digits), least_digits), 0u);
}

// `room` must hold any value of the type; a value with more digits, as a null may have, gives no text. Unless it is
// `plain`, a number under a millionth gets an exponent, as in Java.
fn number_text(digits: Digits, negative: bool, scale: u32, plain: bool, room: u32) -> Piece {
    let count = digit_count(digits);
    if (count + u32(negative) + select(0u, 1u, scale > 0u) > room) { return Piece(); }
    if (!heap_reserve(room)) { return Piece(); }
    heap_cursor += room;
    let end = heap_cursor;
    var places = scale;
    if (!plain && scale > count + 5u) {
        places = count - 1u;
        prepend_padded(scale - places, 1u);
        heap_prepend(MINUS);
        heap_prepend(CAPITAL_E);
    }
    prepend_digits(digits, max(count, places + 1u), places);
    if (negative) { heap_prepend(MINUS); }
    return heap_piece(heap_cursor, end);
}

// A year has at least four digits, and a plus sign if it has more.
fn prepend_date(date: CivilDate) {
    prepend_padded(u32(date.day), 2u);
    heap_prepend(MINUS);
    prepend_padded(u32(date.month), 2u);
    heap_prepend(MINUS);
    prepend_padded(i32_magnitude(date.year), 4u);
    if (date.year < 0 || date.year > 9999) { heap_prepend(select(PLUS, MINUS, date.year < 0)); }
}

fn date_text(date: CivilDate, room: u32) -> Piece {
    if (!heap_reserve(room)) { return Piece(); }
    heap_cursor += room;
    let end = heap_cursor;
    prepend_date(date);
    return heap_piece(heap_cursor, end);
}

// The fields of intervals, from the largest to the smallest.
const INTERVAL_YEAR = 0u;
const INTERVAL_MONTH = 1u;
const INTERVAL_DAY = 2u;
const INTERVAL_HOUR = 3u;
const INTERVAL_MINUTE = 4u;
const INTERVAL_SECOND = 5u;

// How many months or microseconds one of a field is.
fn interval_unit(field: u32) -> u64 {
    if (field <= INTERVAL_MONTH) { return select(12lu, 1lu, field == INTERVAL_MONTH); }
    if (field <= INTERVAL_HOUR) { return select(3600000000lu, 86400000000lu, field == INTERVAL_DAY); }
    return select(1000000lu, 60000000lu, field == INTERVAL_MINUTE);
}

// What stands before a field that is not the first.
fn interval_separator(field: u32) -> u32 {
    return select(select(TIME_SEPARATOR, SPACE, field == INTERVAL_HOUR), MINUS, field == INTERVAL_MONTH);
}

// Hours, minutes and seconds have at least two digits. A fraction of a second has no zeros at its end.
fn prepend_interval(magnitude: u64, first: u32, last: u32) {
    var rest = u64_divide(magnitude, interval_unit(last));
    var fraction = u32(magnitude - rest * interval_unit(last));
    if (last == INTERVAL_SECOND && fraction != 0u) {
        var places = 6u;
        for (; u32_remainder(fraction, 10u) == 0u; places--) { fraction /= 10u; }
        prepend_digits(Digits(u64(fraction), 0lu), places, 0u);
        heap_prepend(POINT);
    }
    for (var field = last; ; field--) {
        let base = select(select(60lu, 24lu, field == INTERVAL_HOUR), 12lu, field == INTERVAL_MONTH);
        let carried = select(u64_divide(rest, base), 0lu, field == first);
        let digits = Digits(rest - carried * base, 0lu);
        prepend_digits(digits, max(digit_count(digits), select(1u, 2u, field >= INTERVAL_HOUR)), 0u);
        if (field == first) { break; }
        heap_prepend(interval_separator(field));
        rest = carried;
    }
}

// What stands between the quotes of an interval's literal.
fn interval_text(value: i64, first: u32, last: u32, room: u32) -> Piece {
    if (!heap_reserve(room)) { return Piece(); }
    heap_cursor += room;
    let end = heap_cursor;
    prepend_interval(i64_magnitude(value), first, last);
    if (value < 0li) { heap_prepend(MINUS); }
    return heap_piece(heap_cursor, end);
}

fn reading_text(micros: i64, room: u32) -> Piece {
    if (!heap_reserve(room)) { return Piece(); }
    heap_cursor += room;
    let end = heap_cursor;
    let days = date_of_timestamp(micros);
    prepend_interval(bitcast<u64>(micros - i64_of_i32(days) * MICROS_PER_DAY), INTERVAL_HOUR, INTERVAL_SECOND);
    heap_prepend(SPACE);
    prepend_date(civil_date(days));
    return heap_piece(heap_cursor, end);
}

// The low bytes of an integer, the most significant first.
fn big_endian_bytes(value: i64, count: u32) -> Piece {
    if (!heap_reserve(count)) { return Piece(); }
    let start = heap_cursor;
    for (var left = count; left > 0u; left--) {
        heap_append(u32(bitcast<u64>(value) >> ((left - 1u) * 8u)) & 0xFFu);
    }
    return heap_piece(start, heap_cursor);
}

// Appends a word, in the form that `text_as_word` gives.
fn append_word(word: u64) {
    for (var rest = word; rest != 0lu; rest >>= 8u) { heap_append(u32(rest) & 0xFFu); }
}
