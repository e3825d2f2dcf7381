// Powers and cube roots with the bits of Java's StrictMath. As in exponential.wgsl, every step decides those bits.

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
