// Correctly rounded operations on doubles, from integers alone. Each finds at least 55 bits of the result, sets the lowest
// if any were lost, and rounds once. Formulas inline them by the hundred, so they have no branches.

// A finite double's magnitude as a mantissa with its top bit set, or zero, times two to the power of an exponent.
struct NormalDouble {
    mantissa: u64,
    exponent: i32,
}

fn double_normalized(bits: u64) -> NormalDouble {
    let leading = u64_leading_zeros(double_mantissa(bits)) & 63u;
    return NormalDouble(double_mantissa(bits) << leading, double_exponent(bits) - i32(leading));
}

fn marked_inexact(mantissa: u64, is_inexact: bool) -> u64 {
    return mantissa | select(0lu, 1lu, is_inexact);
}

fn integer_add(a: u64, b: u64) -> u64 {
    let larger = select(a, b, double_abs(b) > double_abs(a));
    let smaller = a ^ b ^ larger;
    let distance = u32(min(double_exponent(larger) - double_exponent(smaller), 63));
    let whole = double_mantissa(smaller) << 10u;
    let aligned = marked_inexact(whole >> distance, ((whole >> distance) << distance) != whole);
    let cancels = (a ^ b) >= DOUBLE_SIGN;
    let sum = (double_mantissa(larger) << 10u) + select(aligned, 0lu - aligned, cancels);
    let negative = larger >= DOUBLE_SIGN && !(cancels && sum == 0lu);
    let unbounded = select(larger, DOUBLE_NAN, cancels && !double_is_finite(smaller));
    return select(unbounded, nearest_double(negative, sum, double_exponent(larger) - 10), double_is_finite(larger));
}

fn integer_multiply(a: u64, b: u64) -> u64 {
    let left = double_normalized(a);
    let right = double_normalized(b);
    let product = u64_multiply_wide(left.mantissa, right.mantissa);
    let sign_bit = (a ^ b) & DOUBLE_SIGN;
    let finite = nearest_double(false, marked_inexact(product.y, product.x != 0lu), left.exponent + right.exponent + 64);
    let is_nan = double_is_nan(a) || double_is_nan(b) || double_is_zero(a) || double_is_zero(b);
    return sign_bit | select(select(DOUBLE_INFINITY, DOUBLE_NAN, is_nan), finite, double_is_finite(a) && double_is_finite(b));
}

fn integer_divide(a: u64, b: u64) -> u64 {
    let left = double_normalized(a);
    let right = double_normalized(b);
    let division = u128_divide_normal(0lu, left.mantissa >> 1u, right.mantissa | DOUBLE_SIGN);
    let finite = nearest_double(false, marked_inexact(division.x, division.y != 0lu), left.exponent - right.exponent - 63);
    let is_infinite = !double_is_finite(a) || double_is_zero(b);
    let is_zero = double_is_zero(a) || !double_is_finite(b);
    let magnitude = select(select(finite, 0lu, is_zero), DOUBLE_INFINITY, is_infinite);
    let is_nan = double_is_nan(a) || double_is_nan(b) || (is_infinite && is_zero);
    return select(((a ^ b) & DOUBLE_SIGN) | magnitude, DOUBLE_NAN, is_nan);
}

// Heron's steps stay at or above the root's whole part, and end at most one above it.
fn integer_sqrt(a: u64) -> u64 {
    let value = double_normalized(a);
    let odd = value.exponent & 1;
    let square = (value.mantissa | DOUBLE_SIGN) >> u32(odd);
    let top = u32(square >> 32u);
    var root16 = (top >> 17u) + 0x8000u;
    root16 = (root16 + top / root16) >> 1u;
    root16 = (root16 + top / root16) >> 1u;
    root16 = (root16 + top / root16) >> 1u;
    let root32 = (u64(root16) << 15u) + u64_divide(square >> 17u, u64(root16));
    let root55 = (root32 << 22u) + u128_divide(square << 22u, square >> 42u, root32).x;
    let rest = (square << 46u) - root55 * root55;
    let whole = root55 - (rest >> 63u);
    let finite = nearest_double(false, marked_inexact(whole, rest != 0lu), ((value.exponent + odd) >> 1u) - 23);
    return select(select(finite, a, double_is_zero(a) || !double_is_finite(a)), DOUBLE_NAN, a > DOUBLE_SIGN);
}
