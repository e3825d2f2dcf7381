// Signed 256-bit integers, lowest limb first. They hold 76 digits: the product of any two decimals.

alias Big = vec4<u64>;

fn big_of(value: i64) -> Big {
    let fill = bitcast<u64>(value >> 63u);
    return Big(bitcast<u64>(value), fill, fill, fill);
}

fn big_of_words(first: u32, second: u32, third: u32, fourth: u32) -> Big {
    let fill = bitcast<u64>(i64_of(third, fourth) >> 63u);
    return Big(u64_of(first, second), u64_of(third, fourth), fill, fill);
}

fn big_low(value: Big) -> i64 {
    return bitcast<i64>(value.x);
}

fn big_is_negative(value: Big) -> bool {
    return bitcast<i64>(value.w) < 0li;
}

fn big_is_zero(value: Big) -> bool {
    return (value.x | value.y | value.z | value.w) == 0lu;
}

fn big_less(a: Big, b: Big) -> bool {
    if (a.w != b.w) { return bitcast<i64>(a.w) < bitcast<i64>(b.w); }
    return select(select(a.x < b.x, a.y < b.y, a.y != b.y), a.z < b.z, a.z != b.z);
}

// The sum, and the carry out.
fn limb_add(a: u64, b: u64, carry: u64) -> vec2<u64> {
    let partial = a + b;
    let sum = partial + carry;
    return vec2(sum, select(0lu, 1lu, partial < a || sum < partial));
}

fn big_add_carry(a: Big, b: Big, carry: u64) -> Big {
    let first = limb_add(a.x, b.x, carry);
    let second = limb_add(a.y, b.y, first.y);
    let third = limb_add(a.z, b.z, second.y);
    return Big(first.x, second.x, third.x, a.w + b.w + third.y);
}

fn big_add(a: Big, b: Big) -> Big {
    return big_add_carry(a, b, 0lu);
}

fn big_subtract(a: Big, b: Big) -> Big {
    return big_add_carry(a, ~b, 1lu);
}

fn big_with_sign(magnitude: Big, negative: bool) -> Big {
    return select(magnitude, big_subtract(Big(), magnitude), negative);
}

fn big_abs(value: Big) -> Big {
    return big_with_sign(value, big_is_negative(value));
}

fn big_multiply_limb(a: Big, limb: u64) -> Big {
    let first = u64_multiply_wide(a.x, limb);
    let second = u64_multiply_wide(a.y, limb);
    let third = u64_multiply_wide(a.z, limb);
    return big_add(Big(first.x, second.x, third.x, a.w * limb), Big(0lu, first.y, second.y, third.y));
}

// For a `b` of at most 38 digits.
fn big_multiply(a: Big, b: Big) -> Big {
    let factor = big_abs(b);
    let upper = big_multiply_limb(a, factor.y);
    let product = big_add(big_multiply_limb(a, factor.x), Big(0lu, upper.x, upper.y, upper.z));
    return big_with_sign(product, big_is_negative(b));
}

fn big_of_product(a: i64, b: i64) -> Big {
    let product = u64_multiply_wide(i64_magnitude(a), i64_magnitude(b));
    return big_with_sign(Big(product.x, product.y, 0lu, 0lu), (a < 0li) != (b < 0li));
}

// For a value that is not negative, as are the next three.
fn big_bit_length(value: Big) -> u32 {
    if (value.w != 0lu) { return 256u - u64_leading_zeros(value.w); }
    if (value.z != 0lu) { return 192u - u64_leading_zeros(value.z); }
    if (value.y != 0lu) { return 128u - u64_leading_zeros(value.y); }
    return 64u - u64_leading_zeros(value.x);
}

fn big_shift_left(value: Big, distance: u32) -> Big {
    let by_two = select(value, Big(0lu, 0lu, value.x, value.y), (distance & 128u) != 0u);
    let limbs = select(by_two, Big(0lu, by_two.x, by_two.y, by_two.z), (distance & 64u) != 0u);
    let bits = distance & 63u;
    let carried = (Big(0lu, limbs.x, limbs.y, limbs.z) >> vec4(1u)) >> vec4(63u - bits);
    return (limbs << vec4(bits)) | carried;
}

fn big_halve(value: Big) -> Big {
    return (value >> vec4(1u)) | (Big(value.y, value.z, value.w, 0lu) << vec4(63u));
}

struct BigDivision {
    quotient: Big,
    remainder: Big,
}

fn big_divide_magnitudes(a: Big, b: Big) -> BigDivision {
    if ((a.y | a.z | a.w | b.y | b.z | b.w) == 0lu) {
        let quotient = u64_divide(a.x, select(b.x, 1lu, b.x == 0lu));
        return BigDivision(Big(quotient, 0lu, 0lu, 0lu), Big(a.x - quotient * b.x, 0lu, 0lu, 0lu));
    }
    let turns = max(i32(big_bit_length(a)) - i32(big_bit_length(b)), 0);
    var divisor = big_shift_left(b, u32(turns));
    var quotient = Big();
    var remainder = a;
    for (var turn = 0; turn <= turns; turn++) {
        let fits = !big_less(remainder, divisor);
        remainder = select(remainder, big_subtract(remainder, divisor), fits);
        quotient = big_add_carry(quotient, quotient, select(0lu, 1lu, fits));
        divisor = big_halve(divisor);
    }
    return BigDivision(quotient, remainder);
}

fn big_divide_rounded(a: Big, b: Big, mode: u32) -> Big {
    let negative = big_is_negative(a) != big_is_negative(b);
    let divisor = big_abs(b);
    let division = big_divide_magnitudes(big_abs(a), divisor);
    let missing = big_subtract(divisor, division.remainder);
    let to_half = three_way(big_less(missing, division.remainder), big_less(division.remainder, missing));
    let odd = (division.quotient.x & 1lu) != 0lu;
    let away = rounds_away(mode, negative, big_is_zero(division.remainder), to_half, odd);
    return big_with_sign(big_add_carry(division.quotient, Big(), select(0lu, 1lu, away)), negative);
}

fn big_remainder(a: Big, b: Big) -> Big {
    return big_with_sign(big_divide_magnitudes(big_abs(a), big_abs(b)).remainder, big_is_negative(a));
}

// The value of a binary format that is nearest to a / b, for operands of at most 38 digits and a positive b.
fn big_nearest_ratio(a: Big, b: Big, fraction_bits: u32, exponent_bits: u32) -> u64 {
    let magnitude = big_abs(a);
    let shift = 62 + i32(big_bit_length(b)) - i32(big_bit_length(magnitude));
    let division = big_divide_magnitudes(
        big_shift_left(magnitude, u32(max(shift, 0))), big_shift_left(b, u32(max(0 - shift, 0))));
    let sticky = select(1lu, 0lu, big_is_zero(division.remainder));
    return nearest_bits(big_is_negative(a), division.quotient.x | sticky, 0 - shift, fraction_bits, exponent_bits);
}

// How many units of 2^unit_bits it takes to cover a magnitude, for `unit_bits` under 128 and a result that fits.
fn big_units_above(value: Big, unit_bits: u32) -> i64 {
  let moved = big_shift_left(big_abs(value), 128u - unit_bits);
  return bitcast<i64>(moved.z + select(1lu, 0lu, (moved.x | moved.y) == 0lu));
}
