// Trigonometry. HotSpot's sine, cosine and tangent on x86 are almost always the double nearest to the exact result, so
// these are computed to about 60 bits, in integers, and rounded once. The other functions have the bits of Java's
// StrictMath, which is specified by the algorithms of fdlibm.

const DOUBLE_PI = 0x400921FB54442D18lu;
const DOUBLE_HALF_PI = 0x3FF921FB54442D18lu;
const DOUBLE_QUARTER_PI = 0x3FE921FB54442D18lu;
// What the doubles above lack of their exact values.
const PI_TAIL = 0x3CA1A62633145C07lu;
const HALF_PI_TAIL = 0x3C91A62633145C07lu;
const QUARTER_PI_TAIL = 0x3C81A62633145C07lu;

// The number mantissa * 2^exponent.
struct WideNumber {
    mantissa: u64,
    exponent: i32,
}

// An angle as the nearest count of quarter turns, and its distance from there. Whole turns may be left out.
struct ReducedAngle {
    quarters: u32,
    falls_short: bool,
    distance: WideNumber,
}

// The binary digits of 2 / pi, with one word before the point.
const TWO_OVER_PI = array<u64, 20>(
    0x0000000000000000lu, 0xA2F9836E4E441529lu, 0xFC2757D1F534DDC0lu, 0xDB6295993C439041lu, 0xFE5163ABDEBBC561lu,
    0xB7246E3A424DD2E0lu, 0x06492EEA09D1921Clu, 0xFE1DEB1CB129A73Elu, 0xE88235F52EBB4484lu, 0xE99C7026B45F7E41lu,
    0x3991D639835339F4lu, 0x9C845F8BBDF9283Blu, 0x1FF897FFDE05980Flu, 0xEF2F118B5A0A6D1Flu, 0x6D367ECF27CB09B7lu,
    0x4F463F669E5FEA2Dlu, 0x7527BAC7EBE5F17Blu, 0x3D0739F78A5292EAlu, 0x6BFB5FB11F8D5D08lu, 0x56033046FC7B6BABlu);

// Payne and Hanek's reduction of a finite magnitude. Of the digits of 2 / pi, the first give whole turns and the last
// give too little to matter, so the mantissa is multiplied by just 192 of them. No double is within 2^-62 quarter turns
// of an axis, so 64 bits of the distance are left.
fn reduced_angle(angle: u64) -> ReducedAngle {
    if (double_abs(angle) <= DOUBLE_QUARTER_PI) {
        return ReducedAngle(0u, false, WideNumber(double_mantissa(angle) << 11u, double_exponent(angle) - 11));
    }
    let first_digit = u32(double_exponent(angle) + 62);
    let offset = first_digit & 63u;
    var digits = TWO_OVER_PI;
    var high = 0lu;
    var low = 0lu;
    var carry = 0lu;
    for (var word = 3u; word > 0u; word--) {
        let index = (first_digit >> 6u) + word;
        let factor = (digits[index - 1u] << offset) | ((digits[index] >> 1u) >> (63u - offset));
        let product = u64_multiply_wide(double_mantissa(angle), factor);
        low = high;
        high = product.x + carry;
        carry = product.y + select(0lu, 1lu, high < carry);
    }
    // The top two bits count quarter turns. If the third is set, the next quarter is nearer.
    let top = u32(high >> 61u);
    let complement = 0lu - u64(top & 1u);
    let fraction = (high ^ complement) & 0x1FFFFFFFFFFFFFFFlu;
    let shift = u64_leading_zeros(fraction) & 63u;
    let leading = (fraction << shift) | (((low ^ complement) >> 1u) >> (63u - shift));
    // The factor is pi * 2^62.
    let distance = WideNumber(u64_multiply_wide(leading, 0xC90FDAA22168C235lu).y, -61 - i32(shift));
    return ReducedAngle((top + 1u) >> 1u, (top & 1u) != 0u, distance);
}

// The cosine or the sine of an angle up to pi / 4, by Taylor's series. The coefficients are scaled by 7 * 20!, which
// makes each a whole number that fits in 64 bits.
fn small_sine(angle: WideNumber, is_cosine: bool) -> WideNumber {
    let fixed_point = angle.mantissa >> u32(min(-64 - angle.exponent, 63));
    let square = u64_multiply_wide(fixed_point, fixed_point).y;
    var coefficient = select(140lu, 7lu, is_cosine);
    var sum = coefficient;
    for (var degree = select(19u, 20u, is_cosine); degree > 1u; degree -= 2u) {
        coefficient *= u64(degree * (degree - 1u));
        sum = coefficient - u64_multiply_wide(square, sum).y;
    }
    // The factor is 2^127 / (7 * 20!), rounded down.
    let series = u64_multiply_wide(sum, 0x8AA559C92DC0A947lu).y;
    if (is_cosine) { return WideNumber(series, -63); }
    return WideNumber(u64_multiply_wide(series, angle.mantissa).y, angle.exponent + 1);
}

// The sine of |x| plus some quarter turns.
fn sine_after_quarters(x: u64, added: u32) -> u64 {
    if (!double_is_finite(x)) { return nan_of(x, x); }
    let angle = reduced_angle(x);
    let quarters = angle.quarters + added;
    let is_cosine = (quarters & 1u) != 0u;
    let sine = small_sine(angle.distance, is_cosine);
    return nearest_double(((quarters & 2u) != 0u) != (angle.falls_short && !is_cosine), sine.mantissa, sine.exponent);
}

fn double_sin(x: u64) -> u64 {
    return sine_after_quarters(x, select(0u, 2u, x >= DOUBLE_SIGN));
}

fn double_cos(x: u64) -> u64 {
    return sine_after_quarters(x, 1u);
}

fn double_tan(x: u64) -> u64 {
    if (!double_is_finite(x)) { return nan_of(x, x); }
    if (double_is_tiny(x)) { return x; }
    let angle = reduced_angle(x);
    let is_inverted = (angle.quarters & 1u) != 0u;
    let tangent = wide_quotient(small_sine(angle.distance, is_inverted), small_sine(angle.distance, !is_inverted));
    return nearest_double(is_inverted != angle.falls_short, tangent.mantissa, tangent.exponent) ^ (x & DOUBLE_SIGN);
}

// Long division, for mantissas from 1 to 2^63 - 1.
fn wide_quotient(dividend: WideNumber, divisor: WideNumber) -> WideNumber {
    let dividend_shift = u64_leading_zeros(dividend.mantissa) - 1u;
    let divisor_shift = u64_leading_zeros(divisor.mantissa) - 1u;
    let taken = divisor.mantissa << divisor_shift;
    var left = dividend.mantissa << dividend_shift;
    var quotient = 0lu;
    for (var digit = 0; digit < 64; digit++) {
        quotient = (quotient << 1u) | select(0lu, 1lu, left >= taken);
        left = select(left, left - taken, left >= taken) << 1u;
    }
    return WideNumber(quotient, dividend.exponent - i32(dividend_shift) - divisor.exponent + i32(divisor_shift) - 63);
}

// An angle, as its sine and asin(sine) / sine - 1.
struct Arc {
    sine: u64,
    // What the first 21 bits of the sine lack of its exact value.
    sine_tail: u64,
    excess: u64,
}

// The angle whose sine is x, for x below a half. For larger x, it is half of the angle whose cosine is x.
fn small_arc(x: u64) -> Arc {
    let is_small = x < DOUBLE_HALF;
    let square = select(raw_multiply(raw_subtract(DOUBLE_ONE, x), DOUBLE_HALF), raw_multiply(x, x), is_small);
    let numerator = polynomial6(square, 0x3FC5555555555555lu, 0xBFD4D61203EB6F7Dlu, 0x3FC9C1550E884455lu,
        0xBFA48228B5688F3Blu, 0x3F49EFE07501B288lu, 0x3F023DE10DFDF709lu);
    let denominator = polynomial5(square, DOUBLE_ONE, 0xC0033A271C8A2D4Blu, 0x40002AE59C598AC8lu,
        0xBFE6066C1B8D0159lu, 0x3FB3B8C5B12E9282lu);
    let excess = raw_divide(raw_multiply(square, numerator), denominator);
    if (is_small) { return Arc(x, 0lu, excess); }
    let sine = raw_sqrt(square);
    let head = double_head(sine);
    return Arc(sine, raw_divide(raw_subtract(square, raw_multiply(head, head)), raw_add(sine, head)), excess);
}

fn double_asin(x: u64) -> u64 {
    if (double_abs(x) > DOUBLE_ONE) { return nan_of(x, x); }
    if (double_high(x) < 0x3E400000u) { return x; }
    let arc = small_arc(double_abs(x));
    let added = raw_multiply(arc.sine, arc.excess);
    var angle = raw_add(arc.sine, added);
    if (double_high(x) >= 0x3FEF3333u) {
        angle = raw_subtract(DOUBLE_HALF_PI, raw_subtract(raw_add(angle, angle), HALF_PI_TAIL));
    } else if (double_abs(x) >= DOUBLE_HALF) {
        let tails = raw_subtract(HALF_PI_TAIL, raw_add(arc.sine_tail, arc.sine_tail));
        let small = raw_subtract(raw_add(added, added), tails);
        let large = raw_subtract(DOUBLE_QUARTER_PI, double_scaled(double_head(arc.sine), 1));
        angle = raw_subtract(DOUBLE_QUARTER_PI, raw_subtract(small, large));
    }
    return angle | (x & DOUBLE_SIGN);
}

fn double_acos(x: u64) -> u64 {
    if (double_abs(x) > DOUBLE_ONE) { return nan_of(x, x); }
    if (x == DOUBLE_ONE) { return 0lu; }
    let arc = small_arc(double_abs(x));
    let added = raw_multiply(arc.sine, arc.excess);
    if (double_abs(x) < DOUBLE_HALF) {
        return raw_subtract(DOUBLE_HALF_PI, raw_subtract(x, raw_subtract(HALF_PI_TAIL, added ^ (x & DOUBLE_SIGN))));
    }
    if (x >= DOUBLE_SIGN) {
        return raw_subtract(DOUBLE_PI, raw_multiply(DOUBLE_TWO, raw_add(arc.sine, raw_subtract(added, HALF_PI_TAIL))));
    }
    return double_scaled(raw_add(double_head(arc.sine), raw_add(added, arc.sine_tail)), 1);
}

// The series is in the tangent of the distance from the nearest of five angles, whose tangents are 0, 0.5, 1, 1.5 and
// infinity.
fn double_atan(x: u64) -> u64 {
    if (double_is_nan(x)) { return nan_of(x, x); }
    let high = double_high(x);
    if (high < 0x3E200000u) { return x; }
    var known = SplitDouble(0lu, 0lu);
    var known_tangent = 0lu;
    if (high >= 0x3FF30000u) {
        known = SplitDouble(0x3FEF730BD281F69Blu, 0x3C7007887AF0CBBDlu);
        known_tangent = DOUBLE_THREE_HALVES;
    } else if (high >= 0x3FE60000u) {
        known = SplitDouble(DOUBLE_QUARTER_PI, QUARTER_PI_TAIL);
        known_tangent = DOUBLE_ONE;
    } else if (high >= 0x3FDC0000u) {
        known = SplitDouble(0x3FDDAC670561BB4Flu, 0x3C7A2B7F222F65E2lu);
        known_tangent = DOUBLE_HALF;
    }
    var numerator = raw_subtract(double_abs(x), known_tangent);
    var denominator = polynomial2(double_abs(x), DOUBLE_ONE, known_tangent);
    if (high >= 0x40038000u) {
        known = SplitDouble(DOUBLE_HALF_PI, HALF_PI_TAIL);
        numerator = DOUBLE_ONE | DOUBLE_SIGN;
        denominator = double_abs(x);
    }
    let tangent = raw_divide(numerator, denominator);
    let square = raw_multiply(tangent, tangent);
    let fourth = raw_multiply(square, square);
    let even_terms = polynomial6(fourth, 0x3FD555555555550Dlu, 0x3FC24924920083FFlu, 0x3FB745CDC54C206Elu,
        0x3FB10D66A0D03D51lu, 0x3FA97B4B24760DEBlu, 0x3F90AD3AE322DA11lu);
    let odd_terms = polynomial5(fourth, 0xBFC999999998EBC4lu, 0xBFBC71C6FE231671lu, 0xBFB3B0F2AF749A6Dlu,
        0xBFADDE2D52DEFD9Alu, 0xBFA2B4442C6A6C2Flu);
    let shortfall = raw_multiply(tangent, raw_add(raw_multiply(square, even_terms), raw_multiply(fourth, odd_terms)));
    return raw_subtract(known.head, raw_subtract(raw_subtract(shortfall, known.tail), tangent)) | (x & DOUBLE_SIGN);
}

// Spark's atan2, which takes both zeros as positive.
fn double_atan2(y: u64, x: u64) -> u64 {
    if (double_is_nan(x) || double_is_nan(y)) { return nan_of(x, y); }
    if (double_is_zero(y)) { return select(0lu, DOUBLE_PI, x > DOUBLE_SIGN); }
    if (!double_is_finite(y) && double_is_finite(x)) { return DOUBLE_HALF_PI | (y & DOUBLE_SIGN); }
    let angle = double_atan(select(DOUBLE_ONE, double_abs(raw_divide(y, x)), double_is_finite(y)));
    return select(angle, raw_subtract(DOUBLE_PI, raw_subtract(angle, PI_TAIL)), x > DOUBLE_SIGN) | (y & DOUBLE_SIGN);
}

// The squares are summed from heads and tails, at a scale where they neither overflow nor vanish.
fn double_hypot(x: u64, y: u64) -> u64 {
    if (double_abs(x) == DOUBLE_INFINITY || double_abs(y) == DOUBLE_INFINITY) { return DOUBLE_INFINITY; }
    if (double_is_nan(x) || double_is_nan(y)) { return nan_of(double_abs(x), double_abs(y)); }
    let longer = select(double_abs(x), double_abs(y), double_abs(y) > double_abs(x));
    let shorter = double_abs(x) ^ double_abs(y) ^ longer;
    if (shorter == 0lu) { return longer; }
    if (double_high(longer) - double_high(shorter) > 0x3C00000u) { return raw_add(longer, shorter); }
    let is_subnormal = double_is_tiny(shorter);
    let upwards = select(select(0, 600, double_high(shorter) < 0x20B00000u), 1022, is_subnormal);
    let doublings = select(upwards, -600, double_high(longer) > 0x5F300000u);
    let a = raw_multiply(longer, double_scaled(DOUBLE_ONE, doublings));
    let b = raw_multiply(shorter, double_scaled(DOUBLE_ONE, doublings));
    // StrictMath leaves the heads unscaled beside a subnormal.
    let a_head = double_head(select(a, longer, is_subnormal));
    let b_head = double_head(select(b, shorter, is_subnormal));
    let difference = raw_subtract(a, b);
    var sum = 0lu;
    if (difference > b) {
        let rest = raw_multiply(raw_subtract(a, a_head), raw_add(a, a_head));
        sum = polynomial2(a_head, polynomial2(b, rest, b), a_head);
    } else {
        let twice_head = double_scaled(a_head, 1);
        let twice_tail = raw_subtract(raw_add(a, a), twice_head);
        let rest = raw_add(raw_multiply(twice_head, raw_subtract(b, b_head)), raw_multiply(twice_tail, b));
        sum = polynomial2(twice_head, polynomial2(difference, rest, difference), b_head);
    }
    return raw_multiply(raw_sqrt(sum), double_scaled(DOUBLE_ONE, 0 - doublings));
}
