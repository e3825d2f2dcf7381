// Doubles and floats as Java's toString writes them. From Java 19 on, that is the shortest decimal that reads back as
// the same number. Earlier versions sometimes write other digits, so callers say which they want in `shortest`.

const NAN_WORD = 0x4E614Elu;
const INFINITY_WORD = 0x7974696E69666E49lu;
const MOST_FLOATING_BYTES = 28u;
const BELOW_ANY_PLACE = -400;

// A magnitude: `digits` times ten to the power of `exponent`.
struct FloatingDigits {
    digits: u64,
    exponent: i32,
    // False if Java may choose other digits.
    known: bool,
}

// Rounded down. It is exact for every exponent of a double.
fn log10_of_power_of_two(exponent: i32) -> i32 {
    return (exponent * 315653) >> 20u;
}

// Twice the whole part of `factor * power / 2^128`, plus one if there is a fraction. The power is a little too small,
// so a product within 2^-56 of a whole number counts as that number.
fn doubled_product(factor: u64, power: vec2<u64>) -> u64 {
    let top = u64_multiply_wide(factor, power.y);
    let exact = limb_add(top.x, u64_multiply_wide(factor, power.x).y, 0lu);
    let raised_fraction = limb_add(exact.x, 256lu, 0lu);
    return ((top.y + exact.y + raised_fraction.y) << 1u) | select(1lu, 0lu, raised_fraction.x < 512lu);
}

// The decimals that may stand for a number.
struct Candidates {
    // How far below and above the number they may lie, in quarters of its mantissa's last bit.
    margins: vec2<u64>,
    // Whether they must lie short of each of those ends.
    excluded: vec2<bool>,
    // They have at least two digits, counted from their first digit or from this power of ten, whichever is higher.
    first_place: i32,
}

// Of the candidates around `mantissa * 2^exponent`, those with the fewest digits, and of those the nearest.
fn fewest_digits(mantissa: u64, exponent: i32, candidates: Candidates) -> FloatingDigits {
    // In units of 10^tens, the mantissa's last bit is worth from 10 to 100.
    let tens = log10_of_power_of_two(exponent) - 1;
    let power = wide_power_of_five(0 - tens);
    let twos = exponent - 1 - tens;
    let shift = u32(power.exponent + twos + 128);
    // These three are in quarters of a unit, and odd unless they are exact.
    let lower = doubled_product(((mantissa << 2u) - candidates.margins.x) << shift, power.mantissa);
    let middle = doubled_product((mantissa << 2u) << shift, power.mantissa);
    let upper = doubled_product(((mantissa << 2u) + candidates.margins.y) << shift, power.mantissa);
    // With a denominator under 2^55, a product that is close to a whole number is that number.
    let known = (twos >= -54 && tens <= 23) || (lower & middle & upper & 1lu) != 0lu;
    var least = (lower + select(3lu, 4lu, candidates.excluded.x)) >> 2u;
    var most = (upper - select(0lu, 1lu, candidates.excluded.y)) >> 2u;
    var digits = middle >> 2u;
    var unit = 4lu;
    var place = tens;
    for (; (digits >= 100lu || place + 1 < candidates.first_place) && u64_tenth(most) * 10lu >= least; place++) {
        least = u64_tenth(least + 9lu);
        most = u64_tenth(most);
        digits = u64_tenth(digits);
        unit *= 10lu;
    }
    let twice_rest = (middle - digits * unit) << 1u;
    let upper_is_nearer = twice_rest > unit || (twice_rest == unit && (digits & 1lu) != 0lu);
    let rounds_up = digits < least || (digits < most && upper_is_nearer);
    return without_last_zeros(FloatingDigits(digits + select(0lu, 1lu, rounds_up), place, known));
}

fn without_last_zeros(number: FloatingDigits) -> FloatingDigits {
    var result = number;
    for (; result.digits != 0lu && u64_tenth(result.digits) * 10lu == result.digits; result.exponent++) {
        result.digits = u64_tenth(result.digits);
    }
    return result;
}

// Rounded up, for exponents of up to 27.
fn log2_of_power_of_five(exponent: i32) -> i32 {
    return (exponent * 2378 + 1023) >> 10u;
}

// Java 17 divides out one digit at a time until the rest is within a margin of either end. Where its estimate says that
// the operands fit an int or a long, it uses those, and the margin may wrap. This does the same. For other numbers
// it gives no digits, and Java's estimate of the first place as the exponent. The margin is 2^margin_exponent.
fn java17_narrow_digits(mantissa: u64, exponent: i32, margin_exponent: i32) -> FloatingDigits {
    let leading = u64_leading_zeros(mantissa);
    let top = exponent + 63 - i32(leading);
    // Java's estimate of the logarithm, with 52 bits of fraction: the tangent at 1.5, plus the exponent's share.
    let tangent = bitcast<i64>(u64_multiply_wide(mantissa << leading, 2607851283734217lu).y) - 1162843934385061li;
    let logarithm = tangent + i64_of_i32(top) * 1355718576299647li;
    let tens = i32(logarithm >> 52u);
    let known = ((logarithm - 65536li) >> 52u) == ((logarithm + 65536li) >> 52u);
    let fives = vec2(max(0 - tens, 0), max(tens, 0));
    let cancelled = min(fives.y, fives.x + margin_exponent);
    let dividend_bits = top + 1 + fives.x - cancelled + log2_of_power_of_five(fives.x);
    let bits = max(dividend_bits, fives.y - cancelled + 1 + log2_of_power_of_five(fives.y + 1));
    if (bits >= 64) { return FloatingDigits(0lu, tens, known); }
    // An int wraps as the upper half of a long does.
    let shift = select(0, 32, bits < 32) - cancelled;
    let divisor = u64_power_of_five(u32(fives.y)) << u32(fives.y + shift);
    let whole = bitcast<i64>(divisor * 10lu);
    let scale = u64_power_of_five(u32(fives.x));
    var rest = bitcast<i64>((mantissa * scale) << u32(fives.x + exponent + shift));
    var margin = bitcast<i64>(scale << u32(fives.x + margin_exponent + shift));
    var result = FloatingDigits(0lu, tens + 1, known);
    var limit = 1lu;
    var low = false;
    var high = false;
    for (var turn = 0; turn < 19 && !low && !high; turn++) {
        let digit = u64_divide(bitcast<u64>(rest), divisor);
        rest = (rest - bitcast<i64>(digit * divisor)) * 10li;
        margin *= 10li;
        low = rest < margin || (turn > 0 && margin <= 0li);
        high = rest + margin > whole || (turn > 0 && margin <= 0li);
        let is_skipped = turn == 0 && digit == 0lu && !high;
        result.digits = result.digits * 10lu + digit;
        result.exponent--;
        limit *= select(10lu, 1lu, is_skipped);
        // With an exponent, Java writes at least two digits.
        let first_place = tens - i32(is_skipped);
        if (turn == 0 && (first_place < -3 || first_place >= 8)) {
            low = false;
            high = false;
        }
    }
    let upper_is_nearer = rest > whole - rest || (rest == whole - rest && (result.digits & 1lu) != 0lu);
    result.digits += select(0lu, 1lu, high && (!low || upper_is_nearer));
    result.known = known && (low || high);
    if (result.digits == limit) { return FloatingDigits(u64_tenth(limit), result.exponent + 1, result.known); }
    return result;
}

// Java 17 writes an integer that fits a long in full, but for the digits that are under a quarter of its last bit.
fn java17_integer_digits(value: u64, exponent: i32) -> FloatingDigits {
    let dropped = log10_of_power_of_two(max(exponent - 2, 0));
    let unit = u64_power_of_ten(u32(dropped));
    return without_last_zeros(FloatingDigits(u64_divide(value + (unit >> 1u), unit), dropped, true));
}

// The digits of a finite number's magnitude. The bits of a float are the low half of `bits`.
fn floating_digits(bits: u64, is_double: bool, shortest: bool) -> FloatingDigits {
    let hidden_bit = select(0x800000lu, DOUBLE_HIDDEN_BIT, is_double);
    let biased = i32(select((u32(bits) >> 23u) & 0xFFu, u32(bits >> 52u) & 0x7FFu, is_double));
    let mantissa = (bits & (hidden_bit - 1lu)) | select(hidden_bit, 0lu, biased == 0);
    let exponent = max(biased, 1) - select(150, 1075, is_double);
    if (mantissa == 0lu) { return FloatingDigits(0lu, 0, true); }
    let margin_below = select(2lu, 1lu, mantissa == hidden_bit && biased > 1);
    var candidates = Candidates(vec2(margin_below, 2lu), vec2((mantissa & 1lu) != 0lu), BELOW_ANY_PLACE);
    var known = true;
    if (!shortest) {
        let down = u32(clamp(0 - exponent, 0, 63));
        if (((mantissa >> down) << down) == mantissa && exponent < i32(u64_leading_zeros(mantissa))) {
            return java17_integer_digits((mantissa >> down) << u32(max(exponent, 0)), exponent);
        }
        let is_power_of_two = (mantissa & (mantissa - 1lu)) == 0lu;
        let narrow = java17_narrow_digits(mantissa, exponent, exponent - 1 - i32(is_power_of_two));
        if (narrow.digits != 0lu) { return narrow; }
        candidates = Candidates(vec2(select(2lu, 1lu, is_power_of_two)), vec2(true, false), narrow.exponent);
        known = narrow.known;
    }
    let fewest = fewest_digits(mantissa, exponent, candidates);
    return FloatingDigits(fewest.digits, fewest.exponent, fewest.known && known);
}

// Numbers from a thousandth up to ten million have no exponent. There is always a digit on each side of the point.
fn append_floating_digits(number: FloatingDigits) {
    var reversed = 0lu;
    var count = 0;
    for (var rest = number.digits; rest != 0lu || count == 0; rest = u64_tenth(rest)) {
        reversed = reversed * 10lu + (rest - u64_tenth(rest) * 10lu);
        count++;
    }
    let first_place = count - 1 + number.exponent;
    let is_plain = first_place >= -3 && first_place < 7;
    let point = select(1, first_place + 1, is_plain);
    for (var at = min(point - 1, 0); at < max(count, point + 1); at++) {
        if (at == point) { heap_append(POINT); }
        let later = select(u64_tenth(reversed), reversed, at < 0);
        heap_append(DIGIT_ZERO + select(u32(reversed - later * 10lu), 0u, at < 0));
        reversed = later;
    }
    if (is_plain) { return; }
    var word = 0lu;
    for (var rest = i32_magnitude(first_place); rest != 0u; rest /= 10u) {
        word = (word << 8u) | u64(DIGIT_ZERO + u32_remainder(rest, 10u));
    }
    append_word((select(word, (word << 8u) | u64(MINUS), first_place < 0) << 8u) | u64(CAPITAL_E));
}

// Appends at most MOST_FLOATING_BYTES to room that the caller has reserved. Returns false if Java's text may differ.
fn append_floating(bits: u64, is_double: bool, shortest: bool) -> bool {
    let sign_bit = select(0x80000000lu, DOUBLE_SIGN, is_double);
    let infinity = select(0x7F800000lu, DOUBLE_INFINITY, is_double);
    let magnitude = bits & (sign_bit - 1lu);
    if ((bits & sign_bit) != 0lu && magnitude <= infinity) { heap_append(MINUS); }
    if (magnitude >= infinity) {
        append_word(select(NAN_WORD, INFINITY_WORD, magnitude == infinity));
        return true;
    }
    let number = floating_digits(bits, is_double, shortest);
    append_floating_digits(number);
    return number.known;
}

struct FloatingText {
    piece: Piece,
    known: bool,
}

fn floating_text(bits: u64, is_double: bool, shortest: bool) -> FloatingText {
    if (!heap_reserve(MOST_FLOATING_BYTES)) { return FloatingText(Piece(), true); }
    let start = heap_cursor;
    let known = append_floating(bits, is_double, shortest);
    return FloatingText(heap_piece(start, heap_cursor), known);
}
