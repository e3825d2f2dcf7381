// A group's mean and its sum of squared deviations, from binned sums of its values and of their squares. Five bins hold
// the exact squares of all values within an eighth of the largest. A smaller value makes the variance so large that what
// the bins drop cannot show. So the subtraction, which is done in integers, cancels nothing that was rounded.

// Within these, no square overflows or is subnormal, here or in Spark.
fn double_is_moderate(bits: u64) -> bool {
    let exponent = double_exponent(bits) + 52;
    return double_is_zero(bits) || !double_is_finite(bits) || (exponent >= -400 && exponent <= 400);
}

// `total` is in the unit below, and `squares` in that unit's square.
struct Moments { count: i64, top: i32, total: Big, top_of_squares: i32, squares: Big }

fn product_exponent(a: u64, b: u64) -> i32 {
    return select(double_exponent(a) + double_exponent(b), -2148, double_is_zero(a) || double_is_zero(b));
}

fn product_top_bin(a: u64, b: u64) -> i32 {
    return i32(u32(max(product_exponent(a, b) + 105 + 1074, 0)) / u32(BIN_BITS));
}

// What the exact product of two doubles has in a bin, counted down from its top one.
fn product_bin(a: u64, b: u64, below: i32) -> i32 {
    let product = u64_multiply_wide(double_mantissa(a), double_mantissa(b));
    let shift = (product_top_bin(a, b) - below) * BIN_BITS - 1074 - product_exponent(a, b);
    let moved = big_shift_left(Big(product.x, product.y, 0lu, 0lu), u32(clamp(128 - shift, 0, 255)));
    let part = i32(u32(moved.z) & ((1u << u32(BIN_BITS)) - 1u));
    return select(part, 0 - part, (a ^ b) >= DOUBLE_SIGN);
}

// The exponent of a unit whose square is one bin below the lowest of the squares. The largest value has 70 to 84 bits in it.
fn moments_unit(top_of_squares: i32) -> i32 {
    return (top_of_squares - 5) * (BIN_BITS / 2) - 537;
}

// The sum of the values, in that unit.
fn moments_total(top: i32, first: i64, second: i64, third: i64, fourth: i64, top_of_squares: i32) -> Big {
    let total = big_append_bin(big_append_bin(big_append_bin(big_of(first), second), third), fourth);
    let dropped = clamp(moments_unit(top_of_squares) - ((top - 3) * BIN_BITS - 1074), 0, 64);
    let moved = big_shift_left(big_abs(total), u32(64 - dropped));
    return big_with_sign(Big(moved.y, moved.z, moved.w, 0lu), big_is_negative(total));
}

// The double nearest to `value` / `count` * 2^`exponent`.
fn moments_quotient(value: Big, count: i64, exponent: i32) -> u64 {
    let size = big_bit_length(big_abs(value));
    let aligned = big_shift_left(big_abs(value), (256u - size) & 255u);
    let divisor = max(bitcast<u64>(count), 1lu);
    let divisor_bits = 64u - u64_leading_zeros(divisor);
    // Long division of the first 64 bits and then of as many more as the divisor has, in two steps that cannot overflow.
    var quotient = u64_divide(aligned.w, divisor);
    var left = aligned.w - quotient * divisor;
    var rest = aligned.z;
    let more = divisor_bits - 1u;
    for (var turn = 0u; turn < 2u; turn++) {
        let bits = (more + turn) >> 1u;
        let dividend = (left << bits) | ((rest >> 1u) >> (63u - bits));
        let digit = u64_divide(dividend, divisor);
        quotient = (quotient << bits) | digit;
        left = dividend - digit * divisor;
        rest = rest << bits;
    }
    let sticky = select(1lu, 0lu, (left | rest | aligned.y | aligned.x) == 0lu);
    return nearest_double(big_is_negative(value), quotient | sticky, exponent + i32(size) - 64 - i32(more));
}

fn moments_mean(sums: Moments) -> u64 {
    return select(moments_quotient(sums.total, sums.count, moments_unit(sums.top_of_squares)), DOUBLE_NAN, sums.top == BIN_OF_INFINITIES);
}

fn moments_products(first: i64, second: i64, third: i64, fourth: i64, fifth: i64) -> Big {
    let four = big_append_bin(big_append_bin(big_append_bin(big_of(first), second), third), fourth);
    return big_append_bin(big_append_bin(four, fifth), 0li);
}

// The count times the sum of the products of the deviations.
fn moments_spread(x: Moments, y: Moments, products: Big) -> Big {
    return big_subtract(big_multiply_limb(products, bitcast<u64>(x.count)), big_multiply(x.total, y.total));
}

fn moments_deviations(sums: Moments) -> u64 {
    let spread = moments_spread(sums, sums, sums.squares);
    return select(moments_quotient(spread, sums.count, 2 * moments_unit(sums.top_of_squares)), DOUBLE_NAN, sums.top == BIN_OF_INFINITIES);
}

// Where the largest values of the two are in different rows, the products have bits below the product of the units, which go.
fn moments_co_deviations(x: Moments, y: Moments, top_of_products: i32, products: Big) -> u64 {
    let unit = moments_unit(x.top_of_squares) + moments_unit(y.top_of_squares);
    let shift = 2 * moments_unit(top_of_products) - unit;
    var moved = big_shift_left(big_abs(products), u32(clamp(shift, 0, 255)));
    for (var bit = max(shift, -256); bit < 0; bit++) {
        moved = big_halve(moved);
    }
    let spread = moments_spread(x, y, big_with_sign(moved, big_is_negative(products)));
    // What was dropped would otherwise show beside a constant, for which Spark gives zero.
    let is_constant = big_is_zero(moments_spread(x, x, x.squares)) || big_is_zero(moments_spread(y, y, y.squares));
    let finite = select(moments_quotient(spread, x.count, unit), 0lu, is_constant);
    return select(finite, DOUBLE_NAN, x.top == BIN_OF_INFINITIES || y.top == BIN_OF_INFINITIES);
}
