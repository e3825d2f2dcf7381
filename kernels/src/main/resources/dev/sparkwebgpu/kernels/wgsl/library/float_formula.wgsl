// The building blocks of long formulas on doubles. A formula deals with NaN before it starts, so these do not.

const DOUBLE_QUARTER = 0x3FD0000000000000lu;
const DOUBLE_THIRD = 0x3FD5555555555555lu;
const DOUBLE_HALF = 0x3FE0000000000000lu;
const DOUBLE_THREE_HALVES = 0x3FF8000000000000lu;
const DOUBLE_TWO = 0x4000000000000000lu;
const DOUBLE_THREE = 0x4008000000000000lu;

// Around 1.5 * 2^52, consecutive bits are consecutive integers.
fn raw_of_i32(value: i32) -> u64 {
    return raw_subtract(0x4338000000000000lu + bitcast<u64>(i64_of_i32(value)), 0x4338000000000000lu);
}

// Horner's rule, with the constant term first.
fn polynomial2(x: u64, a: u64, b: u64) -> u64 {
    return raw_add(a, raw_multiply(x, b));
}

fn polynomial3(x: u64, a: u64, b: u64, c: u64) -> u64 {
    return polynomial2(x, a, polynomial2(x, b, c));
}

fn polynomial4(x: u64, a: u64, b: u64, c: u64, d: u64) -> u64 {
    return polynomial2(x, a, polynomial3(x, b, c, d));
}

fn polynomial5(x: u64, a: u64, b: u64, c: u64, d: u64, e: u64) -> u64 {
    return polynomial2(x, a, polynomial4(x, b, c, d, e));
}

fn polynomial6(x: u64, a: u64, b: u64, c: u64, d: u64, e: u64, f: u64) -> u64 {
    return polynomial2(x, a, polynomial5(x, b, c, d, e, f));
}

// A number with more bits than a double, as the sum of two.
struct SplitDouble {
    head: u64,
    tail: u64,
}

// The first 21 bits of a number. The product of two such heads is exact.
fn double_head(bits: u64) -> u64 {
    return bits & 0xFFFFFFFF00000000lu;
}

// The upper word of the magnitude, by which formulas choose their range.
fn double_high(bits: u64) -> u32 {
    return u32(bits >> 32u) & 0x7FFFFFFFu;
}

// The whole part of a magnitude below 2^32.
fn double_whole(bits: u64) -> u32 {
    return u32(double_mantissa(bits) >> u32(clamp(0 - double_exponent(bits), 0, 63)));
}

// The magnitude (1 + fraction / 2^52) * 2^exponent.
struct DoubleParts {
    fraction: u64,
    exponent: i32,
}

// For a finite number other than zero, which may be subnormal.
fn double_parts(bits: u64) -> DoubleParts {
    let shift = u64_leading_zeros(double_mantissa(bits)) - 11u;
    return DoubleParts((bits << shift) & (DOUBLE_HIDDEN_BIT - 1lu), double_exponent(bits) + 52 - i32(shift));
}

// Multiplies by 2^doublings. The operand and the result must be normal.
fn double_scaled(bits: u64, doublings: i32) -> u64 {
    return bits + u64_of(0u, bitcast<u32>(doublings) << 20u);
}

// The same for a positive operand and any result, even on a device that flushes subnormals.
fn double_scaled_rounded(bits: u64, doublings: i32) -> u64 {
    return nearest_double(false, double_mantissa(bits), double_exponent(bits) + doublings);
}

// Whether a product or a quotient of this number may be flushed. Between 2^-400 and 2^400, none is.
fn double_may_flush(bits: u64) -> bool {
    let is_extreme = double_high(bits) < 0x26F00000u || double_high(bits) >= 0x58F00000u;
    return FLUSHES_SUBNORMALS && is_extreme && double_is_finite(bits) && !double_is_zero(bits);
}
