// Rounding of a double to decimal digits. Spark rounds the number's shortest decimal form, not its exact value.

struct RoundedDouble {
    // The result, in units of the last digit kept.
    units: i64,
    // False if there are too many digits to tell.
    known: bool,
}

// `unit_scale` is 10^|digits| as a double, which is exact for up to 22 digits.
fn double_in_units(bits: u64, digits: i32, unit_scale: u64) -> u64 {
    if (digits < 0) { return double_divide(bits, unit_scale); }
    return double_multiply(bits, unit_scale);
}

// A tie of at most 15 digits is the shortest form of the double nearest to it, so comparing with that double tells
// on which side of the tie the shortest form lies.
fn double_round_units(bits: u64, digits: i32, unit_scale: u64, mode: u32) -> RoundedDouble {
    let magnitude = double_abs(bits);
    if (digits == 0) { return RoundedDouble(double_to_i64(bits, mode), double_exponent(bits) <= 0); }
    let below = double_to_i64(double_in_units(magnitude, digits, unit_scale), DOWN);
    let tie = double_in_units(nearest_double(false, bitcast<u64>(2li * below + 1li), -1), 0 - digits, unit_scale);
    let to_half = three_way(magnitude > tie, magnitude < tie);
    let units = below + select(0li, 1li, rounds_away(mode, false, false, to_half, (below & 1li) != 0li));
    return RoundedDouble(select(units, 0li - units, bits >= DOUBLE_SIGN), below < 100000000000000li);
}

fn double_is_integer(bits: u64) -> bool {
    return double_exponent(bits) >= 0 || double_to_i64(bits, FLOOR) == double_to_i64(bits, CEILING);
}

struct CheckedDouble {
    value: u64,
    known: bool,
}

fn double_round(bits: u64, digits: i32, unit_scale: u64, mode: u32) -> CheckedDouble {
    if (!double_is_finite(bits)) { return CheckedDouble(bits, true); }
    // Seventeen digits identify a double, so rounding past them changes nothing.
    let whole_units = double_to_i64(double_in_units(double_abs(bits), digits, unit_scale), DOWN);
    let past_all_digits = whole_units >= 100000000000000000li;
    if (past_all_digits || (digits >= 0 && double_is_integer(bits))) {
        return CheckedDouble(double_canonical(bits), true);
    }
    let rounded = double_round_units(bits, digits, unit_scale, mode);
    return CheckedDouble(double_in_units(i64_to_double(rounded.units), 0 - digits, unit_scale), rounded.known);
}

// Whether a double lies halfway between two floats. If it was itself rounded, narrowing it may go the wrong way.
fn double_is_float_tie(bits: u64) -> bool {
    return (u32(bits) & 0x1FFFFFFFu) == 0x10000000u;
}

struct RoundedDecimal {
    // It has at most 57 digits.
    unscaled: Big,
    // False if it would have more than 38 zeros at its end.
    valid: bool,
    known: bool,
}

// A finite double's digits, as Java writes them, rounded half up to a scale.
fn double_to_decimal(bits: u64, scale: i32, shortest: bool) -> RoundedDecimal {
    let number = floating_digits(bits, true, shortest);
    let zeros = number.exponent + scale;
    // This far out, the choice of digits makes no difference.
    if (zeros < -40 || zeros > 40) { return RoundedDecimal(Big(), zeros < 0, true); }
    if (zeros < -19 || zeros > 38) { return RoundedDecimal(Big(), zeros < 0, number.known); }
    let unit = u64_power_of_ten(u32(max(0 - zeros, 0)));
    let product = u64_multiply_wide(u64_divide(number.digits + (unit >> 1u), unit), u64_power_of_ten(u32(clamp(zeros, 0, 19))));
    let magnitude = big_multiply_limb(Big(product.x, product.y, 0lu, 0lu), u64_power_of_ten(u32(max(zeros - 19, 0))));
    return RoundedDecimal(big_with_sign(magnitude, bits >= DOUBLE_SIGN), true, number.known);
}
