// Numbers, booleans, dates, timestamps and intervals from text, as Spark reads them.

const SPACE = 0x20u;
const PLUS = 0x2Bu;
const MINUS = 0x2Du;
const POINT = 0x2Eu;
const DIGIT_ZERO = 0x30u;
const TIME_SEPARATOR = 0x3Au;
const CAPITAL_E = 0x45u;
const CAPITAL_T = 0x54u;
const END_OF_TEXT = 0x100u;

// Sets of ASCII characters. Spark trims all control characters from integers and dates, but Java leaves DEL on
// other numbers.
const BLANKS = vec4(0xFFFFFFFFu, 1u, 0u, 0u);
const BLANKS_AND_DELETE = vec4(0xFFFFFFFFu, 1u, 0u, 0x80000000u);

// The first byte of a range.
fn text_peek(text: Text, range: vec2<u32>) -> u32 {
    if (range.x >= range.y) { return END_OF_TEXT; }
    return text_byte(text, range.x);
}

fn is_sign(byte: u32) -> bool {
    return byte == PLUS || byte == MINUS;
}

// The digits at the start of a range.
struct DigitRun {
    // The largest u64 if it has more than 19 significant digits.
    value: u64,
    count: u32,
    next_byte: u32,
    // What follows that byte.
    rest: vec2<u32>,
}

fn digit_run(text: Text, range: vec2<u32>) -> DigitRun {
    var value = 0lu;
    var at = range.x;
    var byte = 0u;
    loop {
        byte = text_peek(text, vec2(at, range.y));
        if (byte - DIGIT_ZERO > 9u) { break; }
        value = select(value * 10lu + u64(byte - DIGIT_ZERO), 0xFFFFFFFFFFFFFFFFlu, value >= 1000000000000000000lu);
        at++;
    }
    return DigitRun(value, at - range.x, byte, vec2(at + 1u, range.y));
}

struct SignedRun {
    negative: bool,
    start: u32,
    digits: DigitRun,
}

fn signed_run(text: Text, range: vec2<u32>) -> SignedRun {
    let first = text_peek(text, range);
    let start = range.x + u32(is_sign(first));
    return SignedRun(first == MINUS, start, digit_run(text, vec2(start, range.y)));
}

struct ParsedInteger {
    value: i64,
    valid: bool,
}

// Where a fraction is allowed it is dropped, and a point needs no digit on either side.
fn parse_integer(text: Text, allows_fraction: bool) -> ParsedInteger {
    let whole = signed_run(text, text_trim(text, BLANKS_AND_DELETE, true, true));
    var valid = whole.digits.count > 0u && whole.digits.next_byte == END_OF_TEXT;
    if (allows_fraction && whole.digits.next_byte == POINT) {
        valid = digit_run(text, whole.digits.rest).next_byte == END_OF_TEXT;
    }
    let fits = whole.digits.value <= select(0x7FFFFFFFFFFFFFFFlu, 0x8000000000000000lu, whole.negative);
    return ParsedInteger(i64_with_sign(whole.digits.value, whole.negative), valid && fits);
}

// Java reads the digits of every script. In UTF-8 those that are not ASCII all begin with one of these bytes.
fn may_begin_foreign_digit(byte: u32) -> bool {
    return (byte >= 0xD9u && byte <= 0xE1u) || (byte >= 0xEAu && byte <= 0xEFu);
}

struct ParsedDecimal {
    unscaled: Big,
    valid: bool,
    unusual: bool,
}

// Rounds half up to a scale. A result of more than 38 digits is not valid.
fn parse_decimal(text: Text, scale: i32) -> ParsedDecimal {
    let whole = signed_run(text, text_trim(text, BLANKS, true, true));
    var last = whole.digits;
    var count = whole.digits.count;
    var is_zero = last.value == 0lu;
    if (last.next_byte == POINT) {
        last = digit_run(text, last.rest);
        count += last.count;
        is_zero = is_zero && last.value == 0lu;
    }
    var exponent = 0;
    if (count > 0u && (last.next_byte | 0x20u) == (CAPITAL_E | 0x20u)) {
        let power = signed_run(text, last.rest);
        last = power.digits;
        // Versions of Java and Spark differ on exponents near the range of an int, and on zero with a large one.
        if (last.value > 9999lu || (is_zero && !power.negative && last.value > 9lu)) {
            return ParsedDecimal(Big(), false, true);
        }
        exponent = select(i32(u32(last.value)), 0 - i32(u32(last.value)), power.negative);
        count = select(count, 0u, last.count == 0u);
    }
    if (count == 0u || last.next_byte != END_OF_TEXT) {
        return ParsedDecimal(Big(), false, may_begin_foreign_digit(last.next_byte));
    }
    return rounded_decimal(text, whole, count, i32(whole.digits.count) + exponent + scale);
}

// The first `kept` of a number's `count` digits, which go on as zeros, rounded by the one after them.
fn rounded_decimal(text: Text, whole: SignedRun, count: u32, kept: i32) -> ParsedDecimal {
    var digits = Digits();
    var rounds_up = false;
    for (var index = 0; index <= kept; index++) {
        var digit = 0u;
        if (u32(index) < count) {
            digit = text_byte(text, whole.start + u32(index) + u32(u32(index) >= whole.digits.count)) - DIGIT_ZERO;
        }
        let place = kept - index;
        if (place > 38 && digit != 0u) { return ParsedDecimal(Big(), false, false); }
        if (place > 19) {
            digits.y = digits.y * 10lu + u64(digit);
        } else if (place > 0) {
            digits.x = digits.x * 10lu + u64(digit);
        } else {
            rounds_up = digit >= 5u;
        }
    }
    let upper = u64_multiply_wide(digits.y, TEN_TO_THE_19);
    let carry = select(0lu, 1lu, rounds_up);
    let magnitude = big_add_carry(Big(upper.x, upper.y, 0lu, 0lu), Big(digits.x, 0lu, 0lu, 0lu), carry);
    return ParsedDecimal(big_with_sign(magnitude, whole.negative), true, false);
}

struct ParsedDate {
    days: i32,
    valid: bool,
    unusual: bool,
}

// A year, then perhaps a month, then perhaps a day. After a day, a space or a T begins text that does not count.
fn parse_date(text: Text) -> ParsedDate {
    let first = signed_run(text, text_trim(text, BLANKS_AND_DELETE, true, true));
    var last = first.digits;
    var valid = last.count >= 4u && last.count <= 7u;
    let year = select(i32(u32(last.value)), 0 - i32(u32(last.value)), first.negative);
    var month = 1;
    var day = 1;
    var fields = 1u;
    for (; fields < 3u && last.next_byte == MINUS; fields++) {
        last = digit_run(text, last.rest);
        valid = valid && last.count >= 1u && last.count <= 2u;
        if (fields == 1u) { month = i32(u32(last.value)); } else { day = i32(u32(last.value)); }
    }
    let has_time = fields == 3u && (last.next_byte == SPACE || last.next_byte == CAPITAL_T);
    valid = valid && (last.next_byte == END_OF_TEXT || has_time) && date_exists(year, month, day);
    return ParsedDate(epoch_day(year, month, day), valid, valid && !year_is_in_range(year));
}

struct ParsedReading {
    micros: i64,
    valid: bool,
    unusual: bool,
}

// Each of the letters y, M, d, H, m and s in the pattern stands for one digit of its field. Any other byte stands for
// itself, in either case.
fn parse_by_pattern(text: Text, pattern: Text) -> ParsedReading {
    var date = vec3(0u);
    var time = vec3(0u);
    for (var at = 0u; at < pattern.size; at++) {
        let symbol = text_byte(pattern, at);
        let byte = text_peek(text, vec2(at, text.size));
        let in_date = vec3(symbol) == vec3(0x79u, 0x4Du, 0x64u);
        let in_time = vec3(symbol) == vec3(0x48u, 0x6Du, 0x73u);
        let digit = byte - DIGIT_ZERO;
        let is_itself = byte == symbol || (symbol == CAPITAL_T && byte == (CAPITAL_T | 0x20u));
        if (!select(is_itself, digit <= 9u, any(in_date) || any(in_time))) {
            // With a sign, a year may have any length.
            return ParsedReading(0li, false, in_date.x && date.x == 0u && is_sign(byte));
        }
        date = select(date, date * 10u + digit, in_date);
        time = select(time, time * 10u + digit, in_time);
    }
    let fields = vec3<i32>(date);
    let seconds = i64_of_i32(epoch_day(fields.x, fields.y, fields.z)) * 86400li
        + i64_of((time.x * 60u + time.y) * 60u + time.z, 0u);
    let exists = date_exists(fields.x, fields.y, fields.z) && all(time < vec3(24u, 60u, 60u));
    return ParsedReading(seconds * 1000000li, exists && text.size == pattern.size, false);
}

// A word is up to eight bytes of text in a u64, with the first byte lowest. A longer text, or one with a zero byte,
// gives the empty word.
fn text_as_word(text: Text, range: vec2<u32>) -> u64 {
    var word = 0lu;
    for (var at = range.x; at < range.y; at++) {
        let byte = text_byte(text, at);
        if (byte == 0u || at - range.x == 8u) { return 0lu; }
        word |= u64(byte) << ((at - range.x) * 8u);
    }
    return word;
}

// No byte but a letter becomes a letter, so the result may be compared with a word of letters and digits.
fn word_in_lower_case(word: u64) -> u64 {
    return word | ((word & 0x4040404040404040lu) >> 1u);
}

struct ParsedBoolean {
    value: bool,
    valid: bool,
}

fn parse_boolean(text: Text) -> ParsedBoolean {
    let word = word_in_lower_case(text_as_word(text, text_trim(text, BLANKS_AND_DELETE, true, true)));
    // t, true, y, yes, 1
    let is_true = any(vec4(word) == vec4(0x74lu, 0x65757274lu, 0x79lu, 0x736579lu)) || word == 0x31lu;
    // f, false, n, no, 0
    let is_false = any(vec4(word) == vec4(0x66lu, 0x65736C6166lu, 0x6Elu, 0x6F6Elu)) || word == 0x30lu;
    return ParsedBoolean(is_true, is_true || is_false);
}

// The first six digits of a run after a point, as microseconds.
fn fraction_micros(text: Text, start: u32, count: u32) -> u32 {
    var micros = 0u;
    for (var at = 0u; at < 6u; at++) {
        micros *= 10u;
        if (at < count) { micros += text_byte(text, start + at) - DIGIT_ZERO; }
    }
    return micros;
}

struct ZoneSuffix {
    seconds: i32,
    valid: bool,
    // It may name a region.
    unusual: bool,
}

// Z, or an offset of up to 18 hours, or UTC, GMT or UT with perhaps such an offset.
fn parse_zone_suffix(text: Text, range: vec2<u32>) -> ZoneSuffix {
    var at = range.x;
    var sign_byte = 0u;
    for (; ; at++) {
        sign_byte = text_peek(text, vec2(at, range.y));
        if (sign_byte == END_OF_TEXT || is_sign(sign_byte)) { break; }
    }
    let name = text_as_word(text, vec2(range.x, at));
    let is_universal = any(vec3(name) == vec3(0x435455lu, 0x544D47lu, 0x5455lu)); // UTC, GMT, UT
    if (at == range.y && (is_universal || name == 0x5Alu)) { return ZoneSuffix(0, true, false); } // Z
    if (at > range.x && !is_universal) {
        let begins_with_letter = (text_byte(text, range.x) | 0x20u) - 0x61u < 26u;
        return ZoneSuffix(0, false, begins_with_letter && range.y - range.x > 1u);
    }
    // The digits, as hhmmss, and how many each field has, as the digits of one number.
    var digits = 0u;
    var shape = 0u;
    var run = DigitRun(0lu, 0u, TIME_SEPARATOR, vec2(at + 1u, range.y));
    for (var field = 0u; field < 3u && run.next_byte == TIME_SEPARATOR; field++) {
        run = digit_run(text, run.rest);
        digits = digits * 100u + u32(run.value);
        shape = shape * 10u + select(run.count, 9u, run.count - 1u > 8u);
    }
    let has_hours = shape == 1u || shape == 2u;
    let has_minutes = shape == 4u || any(vec4(shape) == vec4(11u, 12u, 21u, 22u));
    let has_seconds = any(vec3(shape) == vec3(6u, 122u, 222u));
    digits *= select(select(1u, 100u, has_minutes), 10000u, has_hours);
    let minutes = u32_remainder(digits / 100u, 100u);
    let seconds = u32_remainder(digits, 100u);
    let total = i32((digits / 10000u * 60u + minutes) * 60u + seconds);
    let is_complete = run.next_byte == END_OF_TEXT && (has_hours || has_minutes || has_seconds);
    let valid = is_complete && digits <= 180000u && minutes < 60u && seconds < 60u;
    return ZoneSuffix(select(total, 0 - total, sign_byte == MINUS), valid, false);
}

struct ParsedTimestamp {
    // The wall clock's reading.
    micros: i64,
    offset_micros: i64,
    has_offset: bool,
    valid: bool,
    unusual: bool,
    // It may be a time with no date, which is not valid here.
    is_time_alone: bool,
}

// A year, month, day, hour, minute and second, which may stop after any. Only a second may have a fraction and a zone.
fn parse_timestamp(text: Text) -> ParsedTimestamp {
    let range = text_trim(text, BLANKS_AND_DELETE, true, true);
    let first = text_peek(text, range);
    var result = ParsedTimestamp();
    var date = vec3(0, 1, 1);
    var time = vec3(0);
    var run = DigitRun(0lu, 0u, 0u, vec2(range.x + u32(is_sign(first) || first == CAPITAL_T), range.y));
    for (var field = 0; ; field++) {
        run = digit_run(text, run.rest);
        let is_short = run.count == 1u || run.count == 2u;
        if (field == 0) {
            result.is_time_alone = is_short && (first == CAPITAL_T || run.next_byte == TIME_SEPARATOR);
            if (first == CAPITAL_T || run.count < 4u || run.count > 6u) { return result; }
        } else if (!is_short) {
            return result;
        }
        date = select(date, vec3(i32(u32(run.value))), vec3(field) == vec3(0, 1, 2));
        time = select(time, vec3(i32(u32(run.value))), vec3(field) == vec3(3, 4, 5));
        if (field == 5 || run.next_byte == END_OF_TEXT) { break; }
        let separator = select(select(TIME_SEPARATOR, SPACE, field == 2), MINUS, field < 2);
        if (run.next_byte != separator && !(field == 2 && run.next_byte == CAPITAL_T)) { return result; }
    }
    var fraction = 0u;
    if (run.next_byte == POINT) {
        let start = run.rest.x;
        run = digit_run(text, run.rest);
        fraction = fraction_micros(text, start, run.count);
    }
    var zone = ZoneSuffix(0, true, false);
    if (run.next_byte != END_OF_TEXT) {
        var start = run.rest.x - 1u;
        while (text_peek(text, vec2(start, range.y)) <= SPACE) { start++; }
        zone = parse_zone_suffix(text, vec2(start, range.y));
    }
    let year = select(date.x, 0 - date.x, first == MINUS);
    let exists = date_exists(year, date.y, date.z) && all(time < vec3(24, 60, 60));
    let micros_of_day = i64_of_i32((time.x * 60 + time.y) * 60 + time.z) * 1000000li + i64_of(fraction, 0u);
    result.micros = i64_of_i32(epoch_day(year, date.y, date.z)) * MICROS_PER_DAY + micros_of_day;
    result.offset_micros = i64_of_i32(zone.seconds) * 1000000li;
    result.has_offset = run.next_byte != END_OF_TEXT;
    result.valid = exists && zone.valid && year_has_timestamps(year);
    // The range of timestamps begins and ends within these two years.
    result.unusual = exists && (zone.unusual || year == -290308 || year == 294247);
    return result;
}

struct ParsedInterval {
    // Months or microseconds.
    value: i64,
    // False for all text but the usual spellings of an interval that is well within the range of its type.
    known: bool,
}

// Perhaps a sign, and then each field from `first` to `last`. These may stand between `prefix` and `suffix`.
fn parse_interval(text: Text, prefix: Text, suffix: Text, first: u32, last: u32) -> ParsedInterval {
    var range = text_trim(text, BLANKS_AND_DELETE, true, true);
    if (range.y - range.x > prefix.size + suffix.size) {
        if (text_matches_at(text, range.x, prefix) && text_matches_at(text, range.y - suffix.size, suffix)) {
            range = vec2(range.x + prefix.size, range.y - suffix.size);
        }
    }
    let leading = signed_run(text, range);
    var run = leading.digits;
    let most = select(0x7FFFFFFFFFFFFFFFlu, 0x7FFFFFFFlu, first <= INTERVAL_MONTH) / interval_unit(first);
    let is_padded = run.count > 9u && text_peek(text, vec2(leading.start, range.y)) == DIGIT_ZERO;
    var known = run.count > 0u && !is_padded && run.value < most;
    var magnitude = run.value * interval_unit(first);
    for (var field = first + 1u; field <= last; field++) {
        known = known && run.next_byte == interval_separator(field);
        run = digit_run(text, run.rest);
        known = known && run.count - 1u < 2u && run.value * interval_unit(field) < interval_unit(field - 1u);
        magnitude += run.value * interval_unit(field);
    }
    if (last == INTERVAL_SECOND && run.next_byte == POINT) {
        // Spark loses the sign of a lone field of seconds that begins -0.
        known = known && !(first == INTERVAL_SECOND && leading.negative && magnitude == 0lu);
        let start = run.rest.x;
        run = digit_run(text, run.rest);
        known = known && run.count - 1u < 9u;
        magnitude += u64(fraction_micros(text, start, run.count));
    }
    return ParsedInterval(i64_with_sign(magnitude, leading.negative), known && run.next_byte == END_OF_TEXT);
}
