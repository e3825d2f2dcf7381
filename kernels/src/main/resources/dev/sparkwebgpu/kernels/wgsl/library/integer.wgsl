// Integer arithmetic with Java's results. Division works on magnitudes, and nothing uses the remainder operator,
// which is wrong for signed operands on some GPUs. Division by zero gives an arbitrary value.

fn u64_of(low: u32, high: u32) -> u64 {
    return u64(low) | (u64(high) << 32u);
}

fn i64_of(low: u32, high: u32) -> i64 {
    return bitcast<i64>(u64_of(low, high));
}

// Not i64(value): one driver takes the result of that to be never negative.
fn i64_of_i32(value: i32) -> i64 {
    return i64_of(bitcast<u32>(value), bitcast<u32>(value >> 31u));
}

fn u64_words(value: u64) -> vec2<u32> {
    return vec2(u32(value), u32(value >> 32u));
}

fn i64_words(value: i64) -> vec2<u32> {
    return u64_words(bitcast<u64>(value));
}

// The 64-bit forms of the bit built-ins are wrong or abort.
fn u64_leading_zeros(value: u64) -> u32 {
    let words = u64_words(value);
    return select(countLeadingZeros(words.y), 32u + countLeadingZeros(words.x), words.y == 0u);
}

fn i32_magnitude(value: i32) -> u32 {
    return bitcast<u32>(select(value, 0 - value, value < 0));
}

fn i64_magnitude(value: i64) -> u64 {
    return bitcast<u64>(select(value, 0li - value, value < 0li));
}

fn i64_with_sign(magnitude: u64, negative: bool) -> i64 {
    return bitcast<i64>(select(magnitude, 0lu - magnitude, negative));
}

fn i32_divide(a: i32, b: i32) -> i32 {
    let quotient = i32_magnitude(a) / max(i32_magnitude(b), 1u);
    return bitcast<i32>(select(quotient, 0u - quotient, (a < 0) != (b < 0)));
}

fn i64_divide(a: i64, b: i64) -> i64 {
    return i64_with_sign(u64_divide(i64_magnitude(a), i64_magnitude(b)), (a < 0li) != (b < 0li));
}

fn i32_remainder(a: i32, b: i32) -> i32 {
    return a - i32_divide(a, b) * b;
}

fn i64_remainder(a: i64, b: i64) -> i64 {
    return a - i64_divide(a, b) * b;
}

fn u32_remainder(a: u32, b: u32) -> u32 {
    return a - (a / b) * b;
}

fn u32_saturating_add(a: u32, b: u32) -> u32 {
    return a + min(b, ~a);
}

// For a positive divisor.
fn i32_floor_divide(a: i32, b: i32) -> i32 {
    return i32_divide(a, b) - i32(i32_remainder(a, b) < 0);
}

fn i64_floor_divide(a: i64, b: i64) -> i64 {
    return i64_divide(a, b) - select(0li, 1li, i64_remainder(a, b) < 0li);
}

// The low and the high half of a 128-bit product.
fn u64_multiply_wide(a: u64, b: u64) -> vec2<u64> {
    let half = 0xFFFFFFFFlu;
    let lowest = (a & half) * (b & half);
    let first = (a >> 32u) * (b & half) + (lowest >> 32u);
    let second = (a & half) * (b >> 32u) + (first & half);
    return vec2((second << 32u) | (lowest & half), (a >> 32u) * (b >> 32u) + (first >> 32u) + (second >> 32u));
}

// With no wider type, since a device may have none.
fn i32_product_overflows(a: i32, b: i32) -> bool {
    let most = select(0x7FFFFFFFu, 0x80000000u, (a < 0) != (b < 0));
    return b != 0 && i32_magnitude(a) > most / i32_magnitude(b);
}

fn i64_product_overflows(a: i64, b: i64) -> bool {
    let product = u64_multiply_wide(i64_magnitude(a), i64_magnitude(b));
    return product.y != 0lu || product.x > select(0x7FFFFFFFFFFFFFFFlu, 0x8000000000000000lu, (a < 0li) != (b < 0li));
}

// Positive, zero or negative. Not the plain difference: NVIDIA's compiler can fail on that, which loses the device.
fn three_way(greater: bool, less: bool) -> i32 {
    return 2 * i32(greater) - i32(less);
}

const HALF_UP = 0u;
const HALF_EVEN = 1u;
const FLOOR = 2u;
const CEILING = 3u;
const DOWN = 4u;

// Whether a truncated magnitude must grow by one. `to_half` has the sign of the dropped fraction minus one half.
fn rounds_away(mode: u32, negative: bool, exact: bool, to_half: i32, odd: bool) -> bool {
    if (mode == HALF_UP) { return to_half >= 0; }
    if (mode == HALF_EVEN) { return to_half > 0 || (to_half == 0 && odd); }
    return mode != DOWN && !exact && negative == (mode == FLOOR);
}

// For operands of at most 18 digits.
fn i64_divide_rounded(a: i64, b: i64, mode: u32) -> i64 {
    let negative = (a < 0li) != (b < 0li);
    let divisor = select(i64_magnitude(b), 1lu, b == 0li);
    let quotient = u64_divide(i64_magnitude(a), divisor);
    let twice_left = (i64_magnitude(a) - quotient * divisor) << 1u;
    let to_half = three_way(twice_left > divisor, twice_left < divisor);
    let away = rounds_away(mode, negative, twice_left == 0lu, to_half, (quotient & 1lu) != 0lu);
    return i64_with_sign(quotient + select(0lu, 1lu, away), negative);
}
