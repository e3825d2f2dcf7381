// Doubles and floats from text, correctly rounded. All of the arithmetic is on integers.

// A positive number: a 128-bit mantissa, low half first and with its top bit set, times two to the power of `exponent`.
struct WideFloat {
    mantissa: vec2<u64>,
    exponent: i32,
}

fn wide_float(value: vec2<u64>, exponent: i32) -> WideFloat {
    let is_short = value.y == 0lu;
    let halves = select(value, vec2(0lu, value.x), is_short);
    let shift = u64_leading_zeros(halves.y) & 63u;
    let high = (halves.y << shift) | ((halves.x >> 1u) >> (63u - shift));
    return WideFloat(vec2(halves.x << shift, high), exponent - i32(shift) - select(0, 64, is_short));
}

// The product is never too large, and too small by less than one part in 2^124. It is exact for 64-bit mantissas.
fn wide_float_multiply(a: WideFloat, b: WideFloat) -> WideFloat {
    let top = u64_multiply_wide(a.mantissa.y, b.mantissa.y);
    let first = limb_add(top.x, u64_multiply_wide(a.mantissa.y, b.mantissa.x).y, 0lu);
    let second = limb_add(first.x, u64_multiply_wide(a.mantissa.x, b.mantissa.y).y, 0lu);
    return wide_float(vec2(second.x, top.y + first.y + second.y), a.exponent + b.exponent + 128);
}

const MOST_FIVES_IN_U64 = 27;

fn u64_power_of_five(exponent: u32) -> u64 {
    var power = 1lu;
    var square = 5lu;
    for (var rest = exponent; rest != 0u; rest >>= 1u) {
        power *= select(1lu, square, (rest & 1u) != 0u);
        square *= square;
    }
    return power;
}

fn u64_power_of_ten(exponent: u32) -> u64 {
    return u64_power_of_five(exponent) << exponent;
}

// For exponents of up to 400 either way, the power is never too large, and too small by less than one part in 2^120.
fn wide_power_of_five(exponent: i32) -> WideFloat {
    let steps = i32_floor_divide(exponent, MOST_FIVES_IN_U64);
    var power = wide_float(vec2(u64_power_of_five(u32(exponent - steps * MOST_FIVES_IN_U64)), 0lu), 0);
    // Five to the power of 27, or of -27.
    var factor = WideFloat(vec2(0lu, 0xCECB8F27F4200F3Alu), -65);
    if (steps < 0) { factor = WideFloat(vec2(0x775EA264CF55347Dlu, 0x9E74D1B791E07E48lu), -190); }
    for (var left = i32_magnitude(steps); left > 0u; left--) {
        power = wide_float_multiply(power, factor);
    }
    return power;
}

// The first 38 significant digits of a number: up to 19 in `head`, and then those of `tail`.
struct Significand {
    head: u64,
    tail: u64,
    tail_digits: u32,
    // Whether a later digit is not zero.
    is_cut: bool,
    // The power of ten of the last digit of `head`.
    exponent: i32,
}

// The bits of a float are the low half of `bits`.
struct RoundedFloating {
    bits: u64,
    // False if the number is so close to halfway between two values that 38 digits cannot tell which is nearer.
    known: bool,
}

fn nearest_floating(negative: bool, number: Significand, is_double: bool) -> RoundedFloating {
    let fraction_bits = select(23u, 52u, is_double);
    let exponent_bits = select(8u, 11u, is_double);
    let tail_digits = select(number.tail_digits, 0u, number.tail == 0lu && !number.is_cut);
    // Past these bounds, any digits give zero or infinity.
    let tens = clamp(number.exponent - i32(tail_digits), -400, 400);
    // A tie has no fives in its denominator. Cancelling them makes its product exact.
    var head = number.head;
    var fives = tens;
    for (; fives < 0 && tail_digits == 0u && head != 0lu && u64_remainder(head, 5lu) == 0lu; fives++) { head = u64_divide(head, 5lu); }
    let scaled = u64_multiply_wide(head, u64_power_of_ten(tail_digits));
    let sum = limb_add(scaled.x, number.tail, 0lu);
    let value = wide_float_multiply(wide_float(vec2(sum.x, scaled.y + sum.y), tens), wide_power_of_five(fives));
    let low = value.mantissa.x;
    let high = value.mantissa.y;
    let below = high | select(1lu, 0lu, low == 0lu);
    let bits = nearest_bits(negative, below, value.exponent + 64, fraction_bits, exponent_bits);
    if (head == 0lu || (tail_digits == 0u && fives >= 0 && fives <= MOST_FIVES_IN_U64)) {
        return RoundedFloating(bits, true);
    }
    // The true mantissa is larger by less than 1024.
    let above = ((high >> 1u) + limb_add(low, 1024lu, 0lu).y) | 1lu;
    let bits_above = nearest_bits(negative, above, value.exponent + 65, fraction_bits, exponent_bits);
    return RoundedFloating(bits, bits == bits_above);
}

struct ParsedFloating {
    // The bits of a float are the low half.
    bits: u64,
    // Whether the range begins with a number.
    valid: bool,
    // False if the bits may be wrong.
    known: bool,
    // Where the number ends.
    end: u32,
}

// Reads the number at the start of a range: perhaps a sign, digits with perhaps a point, and perhaps an exponent.
fn parse_floating(text: Text, range: vec2<u32>, is_double: bool) -> ParsedFloating {
    let first = text_peek(text, range);
    var number = Significand();
    var has_point = false;
    var valid = false;
    var at = range.x + u32(is_sign(first));
    var byte = 0u;
    for (; ; at++) {
        byte = text_peek(text, vec2(at, range.y));
        let digit = byte - DIGIT_ZERO;
        if (byte == POINT && !has_point) {
            has_point = true;
            continue;
        }
        if (digit > 9u) { break; }
        valid = true;
        if (number.head < 1000000000000000000lu) {
            number.head = number.head * 10lu + u64(digit);
            number.exponent -= i32(has_point);
            continue;
        }
        number.exponent += i32(!has_point);
        if (number.tail_digits < 19u) {
            number.tail = number.tail * 10lu + u64(digit);
            number.tail_digits++;
        } else if (digit != 0u) {
            number.is_cut = true;
        }
    }
    if ((byte | 0x20u) == (CAPITAL_E | 0x20u)) {
        let power = signed_run(text, vec2(at + 1u, range.y));
        // No text has enough digits to make up for a larger exponent.
        let magnitude = i32(u32(select(power.digits.value, 100000000lu, power.digits.value > 100000000lu)));
        number.exponent += select(magnitude, 0 - magnitude, power.negative);
        at = select(power.start + power.digits.count, at, power.digits.count == 0u);
    }
    let rounded = nearest_floating(first == MINUS, number, is_double);
    return ParsedFloating(rounded.bits, valid, rounded.known, at);
}

// SQL's cast. Spark tries Java's syntax, and then its own words, which may be in any case.
fn cast_to_floating(text: Text, is_double: bool) -> ParsedFloating {
    let range = text_trim(text, BLANKS, true, true);
    let number = parse_floating(text, range, is_double);
    if (number.valid && number.end == range.y) { return number; }
    let first = text_peek(text, range);
    let start = range.x + u32(is_sign(first));
    let rest = text_as_word(text, vec2(select(start, number.end, number.valid), range.y));
    let lower = word_in_lower_case(rest);
    if (number.valid) {
        let has_suffix = lower == 0x64lu || lower == 0x66lu; // d, f
        let is_hexadecimal = (text_peek(text, vec2(number.end, range.y)) | 0x20u) == 0x78u; // x
        // A hexadecimal number must have a power of two.
        var has_power = false;
        for (var at = number.end; is_hexadecimal && at < range.y; at++) {
            has_power = has_power || (text_byte(text, at) | 0x20u) == 0x70u; // p
        }
        return ParsedFloating(number.bits, has_suffix, select(!has_power, number.known, has_suffix), range.y);
    }
    let is_nan = rest == NAN_WORD || (start == range.x && lower == 0x6E616Elu); // nan
    let is_infinite = lower == 0x666E69lu || lower == 0x7974696E69666E69lu; // inf, infinity
    let wide = select(select(0lu, DOUBLE_SIGN, first == MINUS) | DOUBLE_INFINITY, DOUBLE_NAN, is_nan);
    let narrow = select(select(0x7F800000lu, 0xFF800000lu, first == MINUS), 0x7FC00000lu, is_nan);
    return ParsedFloating(select(narrow, wide, is_double), is_nan || is_infinite, true, range.y);
}
