// Numbers and booleans from text, as Spark reads them.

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
