// Numbers and dates as text, as SQL's cast writes them. Each is written from its last character to its first.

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
    for (var rest = select(digits.x, digits.y, digits.y != 0lu); rest >= 10lu; rest /= 10lu) { count++; }
    return count;
}

// Writes exactly `count` digits, with a point before the last `scale` of them.
fn prepend_digits(digits: Digits, count: u32, scale: u32) {
    var rest = digits.x;
    for (var written = 0u; written < count; written++) {
        if (written == 19u) { rest = digits.y; }
        if (written == scale && scale > 0u) { heap_prepend(POINT); }
        let tenth = rest / 10lu;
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
fn date_text(date: CivilDate, room: u32) -> Piece {
    if (!heap_reserve(room)) { return Piece(); }
    heap_cursor += room;
    let end = heap_cursor;
    prepend_padded(u32(date.day), 2u);
    heap_prepend(MINUS);
    prepend_padded(u32(date.month), 2u);
    heap_prepend(MINUS);
    prepend_padded(i32_magnitude(date.year), 4u);
    if (date.year < 0 || date.year > 9999) { heap_prepend(select(PLUS, MINUS, date.year < 0)); }
    return heap_piece(heap_cursor, end);
}

// Appends a word, in the form that `text_as_word` gives.
fn append_word(word: u64) {
    for (var rest = word; rest != 0lu; rest >>= 8u) { heap_append(u32(rest) & 0xFFu); }
}
