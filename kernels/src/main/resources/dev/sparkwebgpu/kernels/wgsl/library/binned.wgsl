// Sums of doubles that do not depend on order. The range of doubles is cut into bins of 28 bits at fixed places, and a
// sum is an integer for each of the four bins from its highest value's down. No bin carries into another until the end,
// so dropping the lower ones loses the same whenever it happens: under 2^-84 of the highest value, for each row.

const BIN_BITS = 28;

// The top bin of infinities and NaN, above all finite numbers.
// Its first bin counts positive infinities, its second negative ones, and both count NaNs.
const BIN_OF_INFINITIES = 100;

fn double_top_bin(bits: u64) -> i32 {
  return select(BIN_OF_INFINITIES, i32(u32(double_exponent(bits) + 1074 + 52) / u32(BIN_BITS)), double_is_finite(bits));
}

// What a double has in a bin, counted down from its top one.
fn double_bin(bits: u64, below: i32) -> i32 {
  let negative = bits >= DOUBLE_SIGN;
  if (!double_is_finite(bits)) {
    return i32(below < 2 && (double_is_nan(bits) || negative == (below == 1)));
  }
  let shift = (double_top_bin(bits) - below) * BIN_BITS - 1074 - double_exponent(bits);
  let moved = (double_mantissa(bits) >> u32(max(shift, 0))) << u32(clamp(0 - shift, 0, BIN_BITS));
  let part = i32(u32(moved) & ((1u << u32(BIN_BITS)) - 1u));
  return select(part, 0 - part, negative);
}

fn big_append_bin(total: Big, bin: i64) -> Big {
  return big_add(big_shift_left(total, u32(BIN_BITS)), big_of(bin));
}

fn bins_to_double(top: i32, first: i64, second: i64, third: i64, fourth: i64) -> u64 {
  if (top == BIN_OF_INFINITIES) {
    return select(select(DOUBLE_NAN, DOUBLE_INFINITY, second == 0li), DOUBLE_INFINITY | DOUBLE_SIGN, first == 0li);
  }
  let total = big_append_bin(big_append_bin(big_append_bin(big_of(first), second), third), fourth);
  let size = big_bit_length(big_abs(total));
  let aligned = big_shift_left(big_abs(total), 256u - size);
  let sticky = select(1lu, 0lu, (aligned.x | aligned.y | aligned.z) == 0lu);
  return nearest_double(big_is_negative(total), aligned.w | sticky, (top - 3) * BIN_BITS - 1074 + i32(size) - 64);
}
