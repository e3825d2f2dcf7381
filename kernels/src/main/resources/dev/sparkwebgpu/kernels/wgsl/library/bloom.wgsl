// Spark's serialized Bloom filters. All numbers are big-endian: the version, the number of hashes, from version 2 a
// seed, the number of 64-bit words, and those words.

fn bloom_int(bloom: Piece, index: u32) -> u32 {
    let at = bloom.x + 4u * index;
    return (byte_at(at) << 24u) | (byte_at(at + 1u) << 16u) | (byte_at(at + 2u) << 8u) | byte_at(at + 3u);
}

fn bloom_is_known(bloom: Piece) -> bool {
    return bloom_int(bloom, 0u) - 1u < 2u;
}

fn bloom_might_contain(bloom: Piece, item: u64) -> bool {
    let is_wide = bloom_int(bloom, 0u) == 2u;
    let header = select(3u, 4u, is_wide);
    let bits = u64(bloom_int(bloom, header - 1u)) << 6u;
    let first = murmur_long(item, select(0u, bloom_int(bloom, 2u), is_wide));
    let second = murmur_long(item, first);
    var combined = u64_of(first, sign_fill(first)) * select(1lu, 0x7FFFFFFFlu, is_wide);
    var found = bloom.y > 0u;
    for (var turn = 0u; found && turn < bloom_int(bloom, 1u); turn++) {
        combined += u64_of(second, sign_fill(second));
        let number = select(u64_of(u32(combined), sign_fill(u32(combined))), combined, is_wide);
        let magnitude = number ^ (0lu - (number >> 63u));
        let bit = u64_remainder(magnitude, max(bits, 1lu));
        found = ((byte_at(bloom.x + 4u * header + (u32(bit >> 3u) ^ 7u)) >> (u32(bit) & 7u)) & 1u) != 0u;
    }
    return found;
}
