// Exponentials with the bits of Java's StrictMath, which is specified by the algorithms of fdlibm.
// The thresholds, the coefficients and the order of the operations all decide those bits. Constants are written
// as bits, like all doubles.

const LN2 = 0x3FE62E42FEFA39EFlu;
const LN2_INVERSE = 0x3FF71547652B82FElu;
// The head is short enough that its product with any exponent is exact.
const LN2_HEAD = 0x3FE62E42FEE00000lu;
const LN2_TAIL = 0x3DEA39EF35793C76lu;

// The number doublings * ln 2 + head - tail.
struct Ln2Reduction {
    doublings: i32,
    head: u64,
    tail: u64,
}

fn ln2_reduction(x: u64) -> Ln2Reduction {
    let nearest = i32(double_whole(raw_add(raw_multiply(double_abs(x), LN2_INVERSE), DOUBLE_HALF)));
    let doublings = select(select(nearest, 0 - nearest, x >= DOUBLE_SIGN), 0, double_high(x) <= 0x3FD62E42u);
    let factor = raw_of_i32(doublings);
    return Ln2Reduction(doublings, raw_subtract(x, raw_multiply(factor, LN2_HEAD)), raw_multiply(factor, LN2_TAIL));
}

// e^r - 1 - r, for |r| up to about half of ln 2.
fn exponential_curve(r: u64) -> u64 {
    let square = raw_multiply(r, r);
    let series = polynomial5(square, 0x3FC555555555553Elu, 0xBF66C16C16BEBD93lu, 0x3F11566AAF25DE2Clu,
        0xBEBBBD41C5D26BF1lu, 0x3E66376972BEA4D0lu);
    let corrected = raw_subtract(r, raw_multiply(square, series));
    return raw_divide(raw_multiply(r, corrected), raw_subtract(DOUBLE_TWO, corrected));
}

fn double_exp(x: u64) -> u64 {
    if (double_is_nan(x)) { return nan_of(x, x); }
    if (double_high(x) >= 0x40900000u) { return select(DOUBLE_INFINITY, 0lu, x >= DOUBLE_SIGN); }
    if (double_high(x) < 0x3E300000u) { return raw_add(DOUBLE_ONE, x); }
    let reduced = ln2_reduction(x);
    let curve = exponential_curve(raw_subtract(reduced.head, reduced.tail));
    let near_one = raw_subtract(DOUBLE_ONE, raw_subtract(raw_subtract(reduced.tail, curve), reduced.head));
    return double_scaled_rounded(near_one, reduced.doublings);
}

fn double_expm1(x: u64) -> u64 {
    if (double_is_nan(x)) { return nan_of(x, x); }
    if (x >= DOUBLE_SIGN && double_high(x) >= 0x4043687Au) { return DOUBLE_ONE | DOUBLE_SIGN; }
    if (double_abs(x) > 0x40862E42FEFA39EFlu) { return DOUBLE_INFINITY; }
    if (double_high(x) < 0x3C900000u) { return x; }
    let reduced = ln2_reduction(x);
    let r = raw_subtract(reduced.head, reduced.tail);
    let half_r = raw_multiply(r, DOUBLE_HALF);
    let half_square = raw_multiply(r, half_r);
    let series = polynomial6(half_square, DOUBLE_ONE, 0xBFA11111111110F4lu, 0x3F5A01A019FE5585lu,
        0xBF14CE199EAADBB7lu, 0x3ED0CFCA86E65239lu, 0xBE8AFDB76E09C32Dlu);
    let near_three = raw_subtract(DOUBLE_THREE, raw_multiply(series, half_r));
    let near_six = raw_subtract(double_scaled(DOUBLE_THREE, 1), raw_multiply(r, near_three));
    let ratio = raw_multiply(half_square, raw_divide(raw_subtract(series, near_three), near_six));
    let lost = raw_subtract(raw_subtract(reduced.head, r), reduced.tail);
    let excess = raw_subtract(raw_subtract(raw_multiply(r, raw_subtract(ratio, lost)), lost), half_square);
    return expm1_restored(r, excess, reduced.doublings);
}

// 2^doublings * (1 + r - excess) - 1, added in the order that loses least.
fn expm1_restored(r: u64, excess: u64, doublings: i32) -> u64 {
    let growth = raw_subtract(r, excess);
    if (doublings == 0) { return growth; }
    if (doublings == -1) { return raw_subtract(double_scaled(growth, -1), DOUBLE_HALF); }
    if (doublings == 1) {
        if (r > (DOUBLE_QUARTER | DOUBLE_SIGN)) {
            return double_scaled(raw_subtract(raw_add(r, DOUBLE_HALF), excess), 1);
        }
        return raw_add(DOUBLE_ONE, raw_add(growth, growth));
    }
    if (doublings < 0 || doublings > 56) {
        return raw_subtract(double_scaled(raw_add(DOUBLE_ONE, growth), doublings), DOUBLE_ONE);
    }
    let unit = double_scaled(DOUBLE_ONE, 0 - doublings);
    if (doublings < 20) { return double_scaled(raw_add(raw_subtract(DOUBLE_ONE, unit), growth), doublings); }
    return double_scaled(raw_add(raw_subtract(r, raw_add(excess, unit)), DOUBLE_ONE), doublings);
}
