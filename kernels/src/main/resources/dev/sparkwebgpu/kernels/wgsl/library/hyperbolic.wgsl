// The hyperbolic functions with the bits of Java's StrictMath, and their inverses by Spark's own formulas.

// From here on, e^-x is lost in a sum with e^x.
const HYPERBOLIC_ONE_SIDED = 0x4036000000000000lu;

// (e^x + e^-x) / 2 for a positive x. Where e^x would overflow, its square root is multiplied in twice.
fn exponential_mean(x: u64) -> u64 {
    let is_huge = double_high(x) >= 0x40862E42u;
    let power = double_exp(select(x, raw_multiply(DOUBLE_HALF, x), is_huge));
    let half_power = raw_multiply(DOUBLE_HALF, power);
    return select(raw_add(half_power, raw_divide(DOUBLE_HALF, power)), raw_multiply(half_power, power), is_huge);
}

fn double_sinh(x: u64) -> u64 {
    if (double_is_nan(x)) { return nan_of(x, x); }
    if (double_high(x) < 0x3E300000u) { return x; }
    if (double_abs(x) >= HYPERBOLIC_ONE_SIDED) { return exponential_mean(double_abs(x)) | (x & DOUBLE_SIGN); }
    let growth = double_expm1(double_abs(x));
    let power = raw_add(growth, DOUBLE_ONE);
    var twice = raw_add(growth, raw_divide(growth, power));
    if (double_abs(x) < DOUBLE_ONE) {
        twice = raw_subtract(double_scaled(growth, 1), raw_divide(raw_multiply(growth, growth), power));
    }
    return double_scaled(twice, -1) | (x & DOUBLE_SIGN);
}

fn double_cosh(x: u64) -> u64 {
    if (double_is_nan(x)) { return nan_of(x, x); }
    if (double_high(x) >= 0x3FD62E43u) { return exponential_mean(double_abs(x)); }
    let growth = double_expm1(double_abs(x));
    return raw_add(DOUBLE_ONE, raw_divide(raw_multiply(growth, growth), double_scaled(raw_add(DOUBLE_ONE, growth), 1)));
}

fn double_tanh(x: u64) -> u64 {
    if (double_is_nan(x)) { return nan_of(x, x); }
    if (double_high(x) < 0x3C800000u) { return x; }
    if (double_abs(x) >= HYPERBOLIC_ONE_SIDED) { return DOUBLE_ONE | (x & DOUBLE_SIGN); }
    let is_small = double_abs(x) < DOUBLE_ONE;
    let growth = double_expm1(double_scaled(double_abs(x), 1) | select(0lu, DOUBLE_SIGN, is_small));
    let ratio = raw_divide(select(DOUBLE_TWO, double_abs(growth), is_small), raw_add(growth, DOUBLE_TWO));
    return select(raw_subtract(DOUBLE_ONE, ratio), ratio, is_small) | (x & DOUBLE_SIGN);
}

fn double_atanh(x: u64) -> u64 {
    if (double_is_tiny(x)) { return x; }
    return double_multiply(double_subtract(double_log1p(x), double_log1p(x ^ DOUBLE_SIGN)), DOUBLE_HALF);
}

// The square root of the largest double.
const LARGEST_ROOT = 0x5FEFFFFFFFFFFFFFlu;

// ln(x + sqrt(x^2 + unit)), where the unit is 1 or -1.
fn log_with_root(x: u64, unit: u64) -> u64 {
    let is_huge = double_abs(x) >= LARGEST_ROOT;
    let logarithm = double_log(select(raw_add(x, raw_sqrt(polynomial2(x, unit, x))), double_abs(x), is_huge));
    return select(logarithm, raw_add(logarithm, LN2) | (x & DOUBLE_SIGN), is_huge);
}

fn double_asinh_textbook(x: u64) -> u64 {
    if (double_is_nan(x)) { return nan_of(x, x); }
    return log_with_root(x, DOUBLE_ONE);
}

fn double_acosh_textbook(x: u64) -> u64 {
    if (double_is_nan(x)) { return nan_of(x, x); }
    if (x < DOUBLE_ONE || x >= DOUBLE_SIGN) { return DOUBLE_NAN; }
    return log_with_root(x, DOUBLE_ONE | DOUBLE_SIGN);
}

// From about here on, the precise formulas take the root to be x.
const ROOT_IS_OPERAND = 0x41B0000000000000lu;

// The same logarithm for x above 2, as ln(2x + unit / (x + sqrt(x^2 + unit))).
fn precise_log_with_root(x: u64, unit: u64, is_huge: bool) -> u64 {
    let sum = raw_add(raw_add(x, x), raw_divide(unit, raw_add(x, raw_sqrt(polynomial2(x, unit, x)))));
    return raw_add(double_log(select(sum, x, is_huge)), select(0lu, LN2, is_huge));
}

fn double_asinh_precise(x: u64) -> u64 {
    if (double_is_nan(x) || double_high(x) < 0x3E300000u) { return x; }
    let magnitude = double_abs(x);
    if (magnitude > DOUBLE_TWO) {
        return precise_log_with_root(magnitude, DOUBLE_ONE, magnitude > ROOT_IS_OPERAND) | (x & DOUBLE_SIGN);
    }
    let square = raw_multiply(x, x);
    let excess = raw_divide(square, raw_add(DOUBLE_ONE, raw_sqrt(raw_add(DOUBLE_ONE, square))));
    return double_log1p(raw_add(magnitude, excess)) | (x & DOUBLE_SIGN);
}

fn double_acosh_precise(x: u64) -> u64 {
    if (double_is_nan(x)) { return nan_of(x, x); }
    if (x < DOUBLE_ONE || x >= DOUBLE_SIGN) { return DOUBLE_NAN; }
    if (x > DOUBLE_TWO) { return precise_log_with_root(x, DOUBLE_ONE | DOUBLE_SIGN, x >= ROOT_IS_OPERAND); }
    let excess = raw_subtract(x, DOUBLE_ONE);
    return double_log1p(raw_add(excess, raw_sqrt(polynomial2(excess, raw_add(excess, excess), excess))));
}
