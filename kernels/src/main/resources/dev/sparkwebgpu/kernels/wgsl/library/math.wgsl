// The short functions of Spark's math family.

fn double_signum(bits: u64) -> u64 {
    return select(DOUBLE_ONE | (bits & DOUBLE_SIGN), bits, double_is_zero(bits) || double_is_nan(bits));
}

fn double_rint(bits: u64) -> u64 {
    if (double_exponent(bits) >= 0) { return bits; }
    return i64_to_double(double_to_i64(bits, HALF_EVEN)) | (bits & DOUBLE_SIGN);
}

// For finite bounds that differ. Bucket 1 begins at `start`, which may be the greater bound.
fn double_width_bucket(value: u64, start: u64, end: u64, buckets: i64) -> i64 {
    let direction = select(0lu, DOUBLE_SIGN, double_order(start) > double_order(end));
    if (double_order(value ^ direction) < double_order(start ^ direction)) { return 0li; }
    if (double_order(value ^ direction) >= double_order(end ^ direction)) { return buckets + 1li; }
    let scaled = raw_multiply(i64_to_double(buckets), raw_subtract(value, start));
    return double_to_i64(raw_divide(scaled, raw_subtract(end, start)), DOWN) + 1li;
}

fn factorial_i64(n: i32) -> i64 {
    var product = 1lu;
    for (var factor = u32(clamp(n, 0, 20)); factor > 1u; factor--) { product *= u64(factor); }
    return bitcast<i64>(product);
}
