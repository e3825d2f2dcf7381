// The update of a HyperLogLog sketch for a hash: the register that its first bits name, above the rank of the other bits.
fn sketch_update(hash: i64, index_bits: i32) -> i32 {
    let bits = u32(index_bits) & 63u;
    let rank = u64_leading_zeros((bitcast<u64>(hash) << bits) | (1lu << (bits - 1u))) + 1u;
    return i32((u32(bitcast<u64>(hash) >> (64u - bits)) << 8u) | rank);
}

// Spark keeps ten registers of six bits in a word.
fn sketch_rank(word: i64, number: i32) -> i32 {
    return i32(u32(bitcast<u64>(word) >> (6u * u32_remainder(u32(number), 10u))) & 63u);
}
