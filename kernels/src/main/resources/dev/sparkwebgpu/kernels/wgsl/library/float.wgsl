// Floating point with Java's results. A double is held as its bits in a u64 and a float as its bits in a u32, so that
// no driver can flush, reorder or lose a NaN in a move or a comparison. Float arithmetic widens, computes as double and
// narrows, which rounds correctly for the four operations and the square root.

const DOUBLE_SIGN = 0x8000000000000000lu;
const DOUBLE_INFINITY = 0x7FF0000000000000lu;
const DOUBLE_NAN = 0x7FF8000000000000lu;
const DOUBLE_ONE = 0x3FF0000000000000lu;
const DOUBLE_HIDDEN_BIT = 0x0010000000000000lu;

fn double_abs(bits: u64) -> u64 {
    return bits & ~DOUBLE_SIGN;
}

fn double_is_nan(bits: u64) -> bool {
    return double_abs(bits) > DOUBLE_INFINITY;
}

fn double_is_finite(bits: u64) -> bool {
    return double_abs(bits) < DOUBLE_INFINITY;
}

fn double_is_zero(bits: u64) -> bool {
    return double_abs(bits) == 0lu;
}

fn double_is_negative(bits: u64) -> bool {
    return bits > DOUBLE_SIGN && !double_is_nan(bits);
}

fn double_is_tiny(bits: u64) -> bool {
    return double_abs(bits) < DOUBLE_HIDDEN_BIT;
}

fn double_is_subnormal(bits: u64) -> bool {
    return double_is_tiny(bits) && !double_is_zero(bits);
}

fn float_is_nan(bits: u32) -> bool {
    return (bits & 0x7FFFFFFFu) > 0x7F800000u;
}

// The bits with one zero and one NaN.
fn double_canonical(bits: u64) -> u64 {
    return select(select(bits, 0lu, double_is_zero(bits)), DOUBLE_NAN, double_is_nan(bits));
}

fn float_canonical(bits: u32) -> u32 {
    return select(select(bits, 0u, bits == 0x80000000u), 0x7FC00000u, float_is_nan(bits));
}

// An integer that sorts as Spark sorts the number: the zeros are equal, and NaN is above all else.
fn double_order(bits: u64) -> i64 {
    let canonical = double_canonical(bits);
    return i64_with_sign(double_abs(canonical), canonical >= DOUBLE_SIGN);
}

fn float_order(bits: u32) -> i32 {
    let canonical = float_canonical(bits);
    let magnitude = i32(canonical & 0x7FFFFFFFu);
    return select(magnitude, 0 - magnitude, canonical >= 0x80000000u);
}

// A NaN has the bits that Java's has on the host: those of the first operand that is one, or else the processor's own.
fn nan_of(a: u64, b: u64) -> u64 {
    let new_nan = select(0lu, DOUBLE_SIGN, NEW_NAN_IS_NEGATIVE);
    return DOUBLE_NAN | select(select(new_nan, b, double_is_nan(b)), a, double_is_nan(a));
}

// A raw operation gives any NaN. Each device binds `raw_add`, `raw_multiply`, `raw_divide` and `raw_sqrt` to a function
// of float_hardware.wgsl or float_integer.wgsl.
fn raw_subtract(a: u64, b: u64) -> u64 {
    return raw_add(a, b ^ DOUBLE_SIGN);
}

fn double_result(bits: u64, a: u64, b: u64) -> u64 {
    return select(bits, nan_of(a, b), double_is_nan(bits));
}

fn double_add(a: u64, b: u64) -> u64 {
    return double_result(raw_add(a, b), a, b);
}

fn double_subtract(a: u64, b: u64) -> u64 {
    return double_result(raw_subtract(a, b), a, b);
}

fn double_multiply(a: u64, b: u64) -> u64 {
    return double_result(raw_multiply(a, b), a, b);
}

fn double_divide(a: u64, b: u64) -> u64 {
    return double_result(raw_divide(a, b), a, b);
}

fn double_sqrt(a: u64) -> u64 {
    return select(double_result(raw_sqrt(a), a, a), nan_of(a, a), double_is_negative(a));
}

// Whether a device that flushes subnormals may have got a result wrong. `exactly_zero` says that a zero is right.
fn double_was_flushed(a: u64, b: u64, result: u64, exactly_zero: bool) -> bool {
    return FLUSHES_SUBNORMALS
        && (double_is_subnormal(a) || double_is_subnormal(b) || (double_is_tiny(result) && !exactly_zero));
}

// A finite double is its mantissa times two to the power of its exponent.
fn double_mantissa(bits: u64) -> u64 {
    return (bits & (DOUBLE_HIDDEN_BIT - 1lu)) | select(DOUBLE_HIDDEN_BIT, 0lu, double_is_tiny(bits));
}

fn double_exponent(bits: u64) -> i32 {
    return max(i32(u32(double_abs(bits) >> 52u)), 1) - 1075;
}

// Rounds mantissa * 2^exponent to the nearest value of a binary format, ties to even.
fn nearest_bits(negative: bool, mantissa: u64, exponent: i32, fraction_bits: u32, exponent_bits: u32) -> u64 {
    let sign_bit = select(0lu, 1lu, negative) << (fraction_bits + exponent_bits);
    let leading = u64_leading_zeros(mantissa);
    let bias = (1 << (exponent_bits - 1u)) - 1;
    let biased = exponent + 63 - i32(leading) + bias;
    let dropped = 63u - fraction_bits + u32(max(1 - biased, 0));
    let normal = mantissa << (leading & 63u);
    let kept = (normal >> 1u) >> ((dropped - 1u) & 63u);
    let rest = normal << ((64u - dropped) & 63u);
    let up = (rest | (kept & 1lu)) > DOUBLE_SIGN;
    let rounded = (u64(u32(max(biased - 1, 0))) << fraction_bits) + kept + select(0lu, 1lu, up);
    let bounded = select(rounded, u64(u32(2 * bias + 1)) << fraction_bits, biased > 2 * bias);
    return sign_bit | select(bounded, 0lu, mantissa == 0lu || dropped > 64u);
}

fn nearest_double(negative: bool, mantissa: u64, exponent: i32) -> u64 {
    return nearest_bits(negative, mantissa, exponent, 52u, 11u);
}

fn nearest_float(negative: bool, mantissa: u64, exponent: i32) -> u32 {
    return u32(nearest_bits(negative, mantissa, exponent, 23u, 8u));
}

fn i64_to_double(value: i64) -> u64 {
    return nearest_double(value < 0li, i64_magnitude(value), 0);
}

fn i64_to_float(value: i64) -> u32 {
    return nearest_float(value < 0li, i64_magnitude(value), 0);
}

fn float_to_double(bits: u32) -> u64 {
    let biased = (bits >> 23u) & 0xFFu;
    let fraction = u64(bits & 0x7FFFFFu);
    if (biased == 0u) { return nearest_double(bits >= 0x80000000u, fraction, -149); }
    let widened = select(biased + 896u, 0x7FFu, biased == 0xFFu);
    let quiet = select(0lu, DOUBLE_NAN, float_is_nan(bits));
    return (u64(bits >> 31u) << 63u) | (u64(widened) << 52u) | (fraction << 29u) | quiet;
}

fn double_to_float(bits: u64) -> u32 {
    let nearest = nearest_float(bits >= DOUBLE_SIGN, double_mantissa(bits), double_exponent(bits));
    let nan = (u32(bits >> 32u) & 0x80000000u) | 0x7FC00000u | (u32(bits >> 29u) & 0x3FFFFFu);
    return select(nearest, nan, double_is_nan(bits));
}

// Rounds to an integer, and converts as Java does: NaN gives 0, and large values give the nearest end of the range.
fn double_to_i64(bits: u64, mode: u32) -> i64 {
    let negative = bits >= DOUBLE_SIGN;
    let mantissa = double_mantissa(bits);
    let exponent = double_exponent(bits);
    if (double_is_nan(bits)) { return 0li; }
    if (exponent > 10) { return bitcast<i64>(select(~DOUBLE_SIGN, DOUBLE_SIGN, negative)); }
    if (exponent >= 0) { return i64_with_sign(mantissa << u32(exponent), negative); }
    let dropped = u32(min(0 - exponent, 63));
    let whole = mantissa >> dropped;
    let rest = mantissa << (64u - dropped);
    let to_half = three_way(rest > DOUBLE_SIGN, rest < DOUBLE_SIGN);
    let away = rounds_away(mode, negative, rest == 0lu, to_half, (whole & 1lu) != 0lu);
    return i64_with_sign(whole + select(0lu, 1lu, away), negative);
}

// Java's remainder, by long division of the mantissas. WGSL's own is not exact.
fn double_remainder(a: u64, b: u64) -> u64 {
    if (!double_is_finite(a) || double_is_nan(b) || double_is_zero(b)) { return nan_of(a, b); }
    if (double_abs(a) < double_abs(b)) { return a; }
    let divisor = double_mantissa(b);
    var left = double_mantissa(a);
    var shifts = u32(double_exponent(a) - double_exponent(b));
    loop {
        let turn = min(shifts, 11u);
        left = left << turn;
        left = u64_remainder(left, divisor);
        shifts -= turn;
        if (shifts == 0u) { break; }
    }
    return nearest_double(a >= DOUBLE_SIGN, left, double_exponent(b));
}
