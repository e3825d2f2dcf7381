// Division of 64-bit integers, by the reciprocal method of Möller and Granlund. WGSL's own operator does not compile
// under Metal. A compiler works out the reciprocal of a constant divisor beforehand.

// (2^128 - 1) / divisor - 2^64, for a divisor whose top bit is set. Each of Newton's steps doubles the known bits.
fn u64_reciprocal(divisor: u64) -> u64 {
    let top40 = (divisor >> 24u) + 1lu;
    let odd = divisor & 1lu;
    let bits11 = u64(0x7FD00u / u32(divisor >> 55u));
    let bits21 = (bits11 << 11u) - ((bits11 * bits11 * top40) >> 40u) - 1lu;
    let bits34 = (bits21 << 13u) + ((bits21 * (0x1000000000000000lu - bits21 * top40)) >> 47u);
    let error = (bits34 >> 1u) * odd - bits34 * ((divisor >> 1u) + odd);
    let bits64 = (bits34 << 31u) + (u64_multiply_wide(bits34, error).y >> 1u);
    let product = u64_multiply_wide(bits64, divisor);
    return bits64 - divisor - product.y - select(0lu, 1lu, product.x + divisor < divisor);
}

// The quotient and the remainder, for a divisor whose top bit is set and which is greater than `high`.
fn u128_divide_normal(low: u64, high: u64, divisor: u64) -> vec2<u64> {
    let product = u64_multiply_wide(u64_reciprocal(divisor), high);
    let fraction = product.x + low;
    let guess = product.y + high + select(1lu, 2lu, fraction < low);
    let left = low - guess * divisor;
    let lowered = select(vec2(guess, left), vec2(guess - 1lu, left + divisor), left > fraction);
    return select(lowered, vec2(lowered.x + 1lu, lowered.y - divisor), lowered.y >= divisor);
}

// The same for any divisor that is greater than `high`. Division by zero gives an arbitrary value.
fn u128_divide(low: u64, high: u64, divisor: u64) -> vec2<u64> {
    let leading = u64_leading_zeros(divisor | 1lu);
    let shifted = (high << leading) | ((low >> 1u) >> (63u - leading));
    let division = u128_divide_normal(low << leading, shifted, (divisor << leading) | 0x8000000000000000lu);
    return vec2(division.x, division.y >> leading);
}

fn u64_divide(a: u64, b: u64) -> u64 {
    return u128_divide(a, 0lu, b).x;
}

fn u64_remainder(a: u64, b: u64) -> u64 {
    return u128_divide(a, 0lu, b).y;
}

// Loops over digits call this often, and it leaves a compiler less to inline.
fn u64_tenth(value: u64) -> u64 {
    return u64_multiply_wide(value, 0xCCCCCCCCCCCCCCCDlu).y >> 3u;
}
