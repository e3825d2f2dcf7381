// The cases of the self-test. Each takes three operands and gives six results, all as pairs of words.

fn self_test_int32(a: vec2<u32>, b: vec2<u32>, c: vec2<u32>) -> array<vec2<u32>, 6> {
    let x = bitcast<i32>(a.x);
    let y = bitcast<i32>(b.x);
    return array(
        i32_extended(i32_divide(x, y)), i32_extended(i32_remainder(x, y)), i32_extended(i32_floor_divide(x, 7)),
        i32_extended(x << (c.x & 31u)), i32_extended(x >> (c.x & 31u)), i32_extended(0 - x));
}

fn i32_extended(value: i32) -> vec2<u32> {
    return bitcast<vec2<u32>>(vec2(value, value >> 31u));
}

fn self_test_int64(a: vec2<u32>, b: vec2<u32>, c: vec2<u32>) -> array<vec2<u32>, 6> {
    let x = i64_of(a.x, a.y);
    let y = i64_of(b.x, b.y);
    return array(
        i64_words(i64_divide(x, y)), i64_words(i64_remainder(x, y)), i64_words(x * y),
        i64_words(x << (c.x & 63u)), i64_words(x >> (c.x & 63u)), vec2(u64_leading_zeros(bitcast<u64>(x)), 0u));
}

fn self_test_doubles(a: vec2<u32>, b: vec2<u32>, c: vec2<u32>) -> array<vec2<u32>, 6> {
    let x = u64_of(a.x, a.y);
    let y = u64_of(b.x, b.y);
    let z = u64_of(c.x, c.y);
    return array(
        self_test_words(double_add(double_multiply(x, y), z)),
        self_test_words(double_divide(x, y)),
        self_test_words(double_subtract(double_add(x, y), x)),
        self_test_words(double_subtract(x, x)),
        self_test_words(double_sqrt(x)),
        self_test_words(double_add(double_multiply(x, y), double_multiply(x, z))));
}

fn self_test_words(value: u64) -> vec2<u32> {
    return u64_words(select(value, DOUBLE_NAN, double_is_nan(value)));
}
