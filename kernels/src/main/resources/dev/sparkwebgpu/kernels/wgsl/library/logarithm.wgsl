// Logarithms with the bits of Java's StrictMath. As in exponential.wgsl, every step decides those bits.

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
