// Exponentials, logarithms and powers with the bits of Java's StrictMath, which is specified by the algorithms of
// fdlibm. The thresholds, the coefficients and the order of the operations all decide those bits. Constants are written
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

// The series of ln((1 + s) / (1 - s)) / s - 2, in the square of s.
const LOG_TERM_1 = 0x3FE5555555555593lu;
const LOG_TERM_2 = 0x3FD999999997FA04lu;
const LOG_TERM_3 = 0x3FD2492494229359lu;
const LOG_TERM_4 = 0x3FCC71C51D8E78AFlu;
const LOG_TERM_5 = 0x3FC7466496CB03DElu;
const LOG_TERM_6 = 0x3FC39A09D078C69Flu;
const LOG_TERM_7 = 0x3FC2F112DF3E5244lu;

fn log_is_finite(x: u64) -> bool {
    return x != 0lu && x < DOUBLE_INFINITY;
}

fn log_not_finite(x: u64) -> u64 {
    return select(select(nan_of(x, x), x, x == DOUBLE_INFINITY), DOUBLE_INFINITY | DOUBLE_SIGN, double_is_zero(x));
}

// With x = 2^doublings * (1 + f), the logarithm is doublings * ln 2 + f, less a small shortfall.
fn double_log(x: u64) -> u64 {
    if (!log_is_finite(x)) { return log_not_finite(x); }
    let parts = double_parts(x);
    let high = double_high(parts.fraction);
    let halved = high >= 0x6A09Cu;
    let doublings = raw_of_i32(parts.exponent + i32(halved));
    let f = raw_subtract(parts.fraction | select(DOUBLE_ONE, DOUBLE_HALF, halved), DOUBLE_ONE);
    let tail = raw_multiply(doublings, LN2_TAIL);
    let s = raw_divide(f, raw_add(DOUBLE_TWO, f));
    let square = raw_multiply(s, s);
    let fourth = raw_multiply(square, square);
    let series = raw_add(raw_multiply(square, polynomial4(fourth, LOG_TERM_1, LOG_TERM_3, LOG_TERM_5, LOG_TERM_7)),
        raw_multiply(fourth, polynomial3(fourth, LOG_TERM_2, LOG_TERM_4, LOG_TERM_6)));
    var shortfall = raw_subtract(raw_multiply(s, raw_subtract(f, series)), tail);
    if (high == 0u || high >= 0xFFFFEu) {
        let factor = raw_subtract(DOUBLE_HALF, raw_multiply(DOUBLE_THIRD, f));
        shortfall = raw_subtract(raw_multiply(raw_multiply(f, f), factor), tail);
    } else if (high >= 0x6147Au && high <= 0x6B851u) {
        let half_square = raw_multiply(raw_multiply(DOUBLE_HALF, f), f);
        shortfall = raw_subtract(half_square, raw_add(raw_multiply(s, raw_add(half_square, series)), tail));
    }
    return raw_subtract(raw_multiply(doublings, LN2_HEAD), raw_subtract(shortfall, f));
}

fn double_log10(x: u64) -> u64 {
    if (!log_is_finite(x)) { return log_not_finite(x); }
    let parts = double_parts(x);
    let halved = parts.exponent < 0;
    let doublings = raw_of_i32(parts.exponent + i32(halved));
    let natural = double_log(parts.fraction | select(DOUBLE_ONE, DOUBLE_HALF, halved));
    // The constants are log10(e), and the tail and the head of log10(2).
    let small = raw_add(raw_multiply(natural, 0x3FDBCB7B1526E50Elu), raw_multiply(doublings, 0x3D59FEF311F12B36lu));
    return raw_add(small, raw_multiply(doublings, 0x3FD34413509F6000lu));
}

fn double_log1p(x: u64) -> u64 {
    let high = double_high(x);
    if (high < 0x3C900000u) { return x; }
    if (high < 0x3E200000u) { return raw_subtract(x, raw_multiply(raw_multiply(x, x), DOUBLE_HALF)); }
    let sum = select(raw_add(DOUBLE_ONE, x), x, high >= 0x43400000u);
    if (!log_is_finite(sum)) { return log_not_finite(sum); }
    var f = x;
    var doublings = 0;
    var lost = 0lu;
    var is_near_power = false;
    if (high >= select(0x3FDA827Au, 0x3FD2BEC4u, x >= DOUBLE_SIGN)) {
        let fraction = sum & (DOUBLE_HIDDEN_BIT - 1lu);
        let halved = double_high(fraction) >= 0x6A09Eu;
        f = raw_subtract(fraction | select(DOUBLE_ONE, DOUBLE_HALF, halved), DOUBLE_ONE);
        doublings = double_exponent(sum) + 52 + i32(halved);
        is_near_power = double_high(fraction) == 0u || double_high(fraction) >= 0xFFFFDu;
        if (doublings != 0 && high < 0x43400000u) {
            let larger = select(DOUBLE_ONE, x, sum >= DOUBLE_TWO);
            let smaller = select(x, DOUBLE_ONE, sum >= DOUBLE_TWO);
            lost = raw_divide(raw_subtract(smaller, raw_subtract(sum, larger)), sum);
        }
    }
    let factor = raw_of_i32(doublings);
    let shortfall = log1p_shortfall(f, raw_add(raw_multiply(factor, LN2_TAIL), lost), is_near_power);
    return raw_subtract(raw_multiply(factor, LN2_HEAD), raw_subtract(shortfall, f));
}

fn log1p_shortfall(f: u64, tail: u64, is_near_power: bool) -> u64 {
    let half_square = raw_multiply(raw_multiply(DOUBLE_HALF, f), f);
    if (is_near_power) {
        let factor = raw_subtract(DOUBLE_ONE, raw_multiply(double_scaled(DOUBLE_THIRD, 1), f));
        return raw_subtract(raw_multiply(half_square, factor), tail);
    }
    let s = raw_divide(f, raw_add(DOUBLE_TWO, f));
    let square = raw_multiply(s, s);
    let higher = polynomial5(square, LOG_TERM_3, LOG_TERM_4, LOG_TERM_5, LOG_TERM_6, LOG_TERM_7);
    let series = raw_multiply(square, polynomial3(square, LOG_TERM_1, LOG_TERM_2, higher));
    return raw_subtract(half_square, raw_add(raw_multiply(s, raw_add(half_square, series)), tail));
}

fn double_pow(x: u64, y: u64) -> u64 {
    if (double_is_zero(y)) { return DOUBLE_ONE; }
    if (double_is_nan(x) || double_is_nan(y)) { return nan_of(x, y); }
    if (y == DOUBLE_ONE) { return x; }
    if (y == DOUBLE_TWO) { return raw_multiply(x, x); }
    if (y == (DOUBLE_ONE | DOUBLE_SIGN)) { return raw_divide(DOUBLE_ONE, x); }
    if (y == DOUBLE_HALF && x < DOUBLE_SIGN) { return raw_sqrt(x); }
    let base = double_abs(x);
    let unit = 1lu << u32(clamp(0 - double_exponent(y), 0, 63));
    let is_integer = (double_mantissa(y) & (unit - 1lu)) == 0lu;
    let is_odd = is_integer && double_exponent(y) <= 0 && (double_mantissa(y) & unit) != 0lu;
    let sign_bit = select(0lu, x & DOUBLE_SIGN, is_odd);
    if (x > DOUBLE_SIGN && double_is_finite(x) && !is_integer) { return nan_of(x, y); }
    if (base == DOUBLE_ONE) { return select(nan_of(x, y), DOUBLE_ONE | sign_bit, double_is_finite(y)); }
    let is_huge = double_high(y) > 0x41E00000u;
    let is_near_one = double_high(x) == 0x3FEFFFFFu || double_high(x) == 0x3FF00000u;
    if (!log_is_finite(base) || !double_is_finite(y) || (is_huge && !is_near_one)) {
        return select(0lu, DOUBLE_INFINITY, (base > DOUBLE_ONE) == (y < DOUBLE_SIGN)) | sign_bit;
    }
    var logarithm = SplitDouble();
    if (is_huge) { logarithm = split_log2_near_one(base); } else { logarithm = split_log2(base); }
    let y_head = double_head(y);
    let tail = raw_add(raw_multiply(raw_subtract(y, y_head), logarithm.head), raw_multiply(y, logarithm.tail));
    return split_exp2(raw_multiply(y_head, logarithm.head), tail) | sign_bit;
}

// Whether a device that flushes subnormals may get one of the powers wrong that are a single operation.
fn pow_may_flush(x: u64, y: u64) -> bool {
    return double_may_flush(x) && (y == DOUBLE_TWO || y == DOUBLE_HALF || y == (DOUBLE_ONE | DOUBLE_SIGN));
}

// A sum with a head of 21 bits.
fn split_sum(large: u64, small: u64) -> SplitDouble {
    let head = double_head(raw_add(large, small));
    return SplitDouble(head, raw_subtract(small, raw_subtract(head, large)));
}

fn split_log2_near_one(x: u64) -> SplitDouble {
    let f = raw_subtract(x, DOUBLE_ONE);
    let series = polynomial3(f, DOUBLE_HALF, DOUBLE_THIRD | DOUBLE_SIGN, DOUBLE_QUARTER);
    let shortfall = raw_multiply(raw_multiply(raw_multiply(f, f), series), LN2_INVERSE);
    // The constants are the head and the tail of 1 / ln 2.
    return split_sum(
        raw_multiply(f, 0x3FF7154760000000lu), raw_subtract(raw_multiply(f, 0x3E54AE0BF85DDF44lu), shortfall));
}

// With x = 2^doublings * m, and a centre of 1 or 1.5 near m, this sums a series in s = (m - centre) / (m + centre).
fn split_log2(x: u64) -> SplitDouble {
    let parts = double_parts(x);
    let halved = double_high(parts.fraction) >= 0xBB67Au;
    let is_middle = double_high(parts.fraction) > 0x3988Eu && !halved;
    let m = parts.fraction | select(DOUBLE_ONE, DOUBLE_HALF, halved);
    let centre = select(DOUBLE_ONE, DOUBLE_THREE_HALVES, is_middle);
    let difference = raw_subtract(m, centre);
    let inverse = raw_divide(DOUBLE_ONE, raw_add(m, centre));
    let s = raw_multiply(difference, inverse);
    let s_head = double_head(s);
    let sum_head = u64_of(0u, ((double_high(m) >> 1u) | 0x20000000u) + select(0x80000u, 0xC0000u, is_middle));
    let sum_tail = raw_subtract(m, raw_subtract(sum_head, centre));
    let s_tail = raw_multiply(inverse,
        raw_subtract(raw_subtract(difference, raw_multiply(s_head, sum_head)), raw_multiply(s_head, sum_tail)));

    let square = raw_multiply(s, s);
    let series = polynomial6(square, 0x3FE3333333333303lu, 0x3FDB6DB6DB6FABFFlu, 0x3FD55555518F264Dlu,
        0x3FD17460A91D4101lu, 0x3FCD864A93C9DB65lu, 0x3FCA7E284A454EEFlu);
    let rest = raw_add(raw_multiply(raw_multiply(square, square), series), raw_multiply(s_tail, raw_add(s_head, s)));
    let head_square = raw_multiply(s_head, s_head);
    let factor_head = double_head(raw_add(raw_add(DOUBLE_THREE, head_square), rest));
    let factor_tail = raw_subtract(rest, raw_subtract(raw_subtract(factor_head, DOUBLE_THREE), head_square));
    let product = split_sum(
        raw_multiply(s_head, factor_head), raw_add(raw_multiply(s_tail, factor_head), raw_multiply(factor_tail, s)));

    // The product is scaled by 2 / (3 ln 2), and the centre's logarithm is added. Each comes as a head and a tail.
    let large = raw_multiply(product.head, 0x3FEEC709E0000000lu);
    let small = raw_add(
        raw_add(raw_multiply(product.head, 0xBE3E2FE0145B01F5lu), raw_multiply(product.tail, 0x3FEEC709DC3A03FDlu)),
        select(0lu, 0x3E4CFDEB43CFD006lu, is_middle));
    let centre_log = select(0lu, 0x3FE2B80340000000lu, is_middle);
    let doublings = raw_of_i32(parts.exponent + i32(halved));
    let head = double_head(raw_add(raw_add(raw_add(large, small), centre_log), doublings));
    let taken = raw_subtract(raw_subtract(raw_subtract(head, doublings), centre_log), large);
    return SplitDouble(head, raw_subtract(small, taken));
}

// Two to the power of head + tail.
fn split_exp2(head: u64, tail: u64) -> u64 {
    let sum = raw_add(head, tail);
    if (double_high(sum) >= 0x40A00000u) { return select(DOUBLE_INFINITY, 0lu, sum >= DOUBLE_SIGN); }
    // A sum that rounds to 1024 overflows unless it is at least 8e-17 short of that.
    let margin = raw_add(tail, 0x3C971547652B82FElu);
    if (sum == 0x4090000000000000lu && double_order(margin) > double_order(raw_subtract(sum, head))) {
        return DOUBLE_INFINITY;
    }
    let nearest = i32((double_whole(double_scaled(sum, 1)) + 1u) >> 1u);
    let doublings = select(select(nearest, 0 - nearest, sum >= DOUBLE_SIGN), 0, double_high(sum) <= 0x3FE00000u);
    let rest = split_sum(raw_subtract(head, raw_of_i32(doublings)), tail);
    // The constants are a head and a tail of ln 2.
    let large = raw_multiply(rest.head, 0x3FE62E4300000000lu);
    let small = raw_add(raw_multiply(rest.tail, LN2), raw_multiply(rest.head, 0xBE205C610CA86C39lu));
    let r = raw_add(large, small);
    let lost = raw_subtract(small, raw_subtract(r, large));
    let curve = raw_add(exponential_curve(r), raw_add(lost, raw_multiply(r, lost)));
    return double_scaled_rounded(raw_add(DOUBLE_ONE, raw_add(curve, r)), doublings);
}

// A guess from the bits is refined by a rational function, and then by one step of Newton's method.
fn double_cbrt(x: u64) -> u64 {
    if (!log_is_finite(double_abs(x))) { return x; }
    let is_subnormal = double_is_tiny(x);
    let parts = double_parts(x);
    let cube = double_scaled(parts.fraction | DOUBLE_ONE, parts.exponent + select(0, 54, is_subnormal));
    let guess = u64_of(select(0u, u32(cube), is_subnormal), double_high(cube) / 3u + 715094163u);
    let s = raw_add(0x3FE15F15F15F15F1lu, raw_multiply(raw_divide(raw_multiply(guess, guess), cube), guess));
    let divisor = raw_add(raw_add(s, 0x3FF6A0EA0EA0EA0Flu), raw_divide(0xBFE691DE2532C834lu, s));
    let better = raw_multiply(guess, raw_add(0x3FD6DB6DB6DB6DB7lu, raw_divide(0x3FF9B6DB6DB6DB6Elu, divisor)));
    let above = u64_of(0u, double_high(better) + 1u);
    let below = raw_divide(cube, raw_multiply(above, above));
    let change = raw_divide(raw_subtract(below, above), raw_add(double_scaled(above, 1), below));
    return double_scaled(raw_add(above, raw_multiply(above, change)), select(0, -18, is_subnormal)) | (x & DOUBLE_SIGN);
}

fn factorial_i64(n: i32) -> i64 {
    var product = 1lu;
    for (var factor = u32(clamp(n, 0, 20)); factor > 1u; factor--) { product *= u64(factor); }
    return bitcast<i64>(product);
}
