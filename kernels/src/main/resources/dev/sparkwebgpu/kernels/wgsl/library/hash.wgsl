// Spark's two hash functions: 32-bit Murmur3 (`hash`) and XXH64 (`xxhash64`).

fn u32_rotate(value: u32, distance: u32) -> u32 {
    return (value << distance) | (value >> (32u - distance));
}

fn u64_rotate(value: u64, distance: u32) -> u64 {
    return (value << distance) | (value >> (64u - distance));
}

fn text_word(text: Text, at: u32) -> u32 {
    return text_byte(text, at) | (text_byte(text, at + 1u) << 8u)
        | (text_byte(text, at + 2u) << 16u) | (text_byte(text, at + 3u) << 24u);
}

fn text_long(text: Text, at: u32) -> u64 {
    return u64_of(text_word(text, at), text_word(text, at + 4u));
}

// A wide decimal is hashed as the shortest big-endian two's complement form of its unscaled value.
fn big_byte_count(value: Big) -> u32 {
    return big_bit_length(select(value, ~value, big_is_negative(value))) / 8u + 1u;
}

fn big_byte(value: Big, at: u32) -> u32 {
    let from_low_end = big_byte_count(value) - 1u - at;
    return u32(select(value.x, value.y, from_low_end >= 8u) >> ((from_low_end & 7u) * 8u)) & 0xFFu;
}

fn big_word(value: Big, at: u32) -> u32 {
    var word = 0u;
    for (var index = 0u; index < 4u; index++) {
        word |= big_byte(value, at + index) << (index * 8u);
    }
    return word;
}

fn murmur_mix(state: u32, word: u32) -> u32 {
    return u32_rotate(state ^ (u32_rotate(word * 0xCC9E2D51u, 15u) * 0x1B873593u), 13u) * 5u + 0xE6546B64u;
}

// Unlike standard Murmur3, Spark mixes each byte after the last whole word as a signed word of its own.
fn murmur_mix_byte(state: u32, byte: u32) -> u32 {
    return murmur_mix(state, bitcast<u32>(bitcast<i32>(byte << 24u) >> 24u));
}

fn murmur_finish(state: u32, size: u32) -> u32 {
    var mixed = state ^ size;
    mixed = (mixed ^ (mixed >> 16u)) * 0x85EBCA6Bu;
    mixed = (mixed ^ (mixed >> 13u)) * 0xC2B2AE35u;
    return mixed ^ (mixed >> 16u);
}

fn murmur_word(word: u32, seed: u32) -> u32 {
    return murmur_finish(murmur_mix(seed, word), 4u);
}

fn murmur_long(value: u64, seed: u32) -> u32 {
    return murmur_finish(murmur_mix(murmur_mix(seed, u32(value)), u32(value >> 32u)), 8u);
}

fn murmur_text(text: Text, seed: u32) -> u32 {
    var state = seed;
    var at = 0u;
    for (; at + 4u <= text.size; at += 4u) { state = murmur_mix(state, text_word(text, at)); }
    for (; at < text.size; at++) { state = murmur_mix_byte(state, text_byte(text, at)); }
    return murmur_finish(state, text.size);
}

fn murmur_big(value: Big, seed: u32) -> u32 {
    let size = big_byte_count(value);
    var state = seed;
    var at = 0u;
    for (; at + 4u <= size; at += 4u) { state = murmur_mix(state, big_word(value, at)); }
    for (; at < size; at++) { state = murmur_mix_byte(state, big_byte(value, at)); }
    return murmur_finish(state, size);
}

const XX_PRIME_1 = 0x9E3779B185EBCA87lu;
const XX_PRIME_2 = 0xC2B2AE3D27D4EB4Flu;
const XX_PRIME_3 = 0x165667B19E3779F9lu;
const XX_PRIME_4 = 0x85EBCA77C2B2AE63lu;
const XX_PRIME_5 = 0x27D4EB2F165667C5lu;

fn xx_round(lane: u64, value: u64) -> u64 {
    return u64_rotate(lane + value * XX_PRIME_2, 31u) * XX_PRIME_1;
}

fn xx_merge(state: u64, lane: u64) -> u64 {
    return (state ^ xx_round(0lu, lane)) * XX_PRIME_1 + XX_PRIME_4;
}

fn xx_mix_long(state: u64, value: u64) -> u64 {
    return u64_rotate(state ^ xx_round(0lu, value), 27u) * XX_PRIME_1 + XX_PRIME_4;
}

fn xx_mix_word(state: u64, word: u32) -> u64 {
    return u64_rotate(state ^ (u64(word) * XX_PRIME_1), 23u) * XX_PRIME_2 + XX_PRIME_3;
}

fn xx_mix_byte(state: u64, byte: u32) -> u64 {
    return u64_rotate(state ^ (u64(byte) * XX_PRIME_5), 11u) * XX_PRIME_1;
}

fn xx_finish(state: u64) -> u64 {
    var mixed = (state ^ (state >> 33u)) * XX_PRIME_2;
    mixed = (mixed ^ (mixed >> 29u)) * XX_PRIME_3;
    return mixed ^ (mixed >> 32u);
}

fn xx_word(word: u32, seed: u64) -> u64 {
    return xx_finish(xx_mix_word(seed + XX_PRIME_5 + 4lu, word));
}

fn xx_long(value: u64, seed: u64) -> u64 {
    return xx_finish(xx_mix_long(seed + XX_PRIME_5 + 8lu, value));
}

fn xx_text(text: Text, seed: u64) -> u64 {
    var state = seed + XX_PRIME_5;
    var at = 0u;
    if (text.size >= 32u) {
        var lanes = vec4(seed + XX_PRIME_1 + XX_PRIME_2, seed + XX_PRIME_2, seed, seed - XX_PRIME_1);
        for (; at + 8u <= (text.size & ~31u); at += 8u) {
            lanes = vec4(lanes.y, lanes.z, lanes.w, xx_round(lanes.x, text_long(text, at)));
        }
        state = u64_rotate(lanes.x, 1u) + u64_rotate(lanes.y, 7u) + u64_rotate(lanes.z, 12u) + u64_rotate(lanes.w, 18u);
        state = xx_merge(xx_merge(xx_merge(xx_merge(state, lanes.x), lanes.y), lanes.z), lanes.w);
    }
    state += u64(text.size);
    for (; at + 8u <= text.size; at += 8u) { state = xx_mix_long(state, text_long(text, at)); }
    for (; at + 4u <= text.size; at += 4u) { state = xx_mix_word(state, text_word(text, at)); }
    for (; at < text.size; at++) { state = xx_mix_byte(state, text_byte(text, at)); }
    return xx_finish(state);
}

fn xx_big(value: Big, seed: u64) -> u64 {
    let size = big_byte_count(value);
    var state = seed + XX_PRIME_5 + u64(size);
    var at = 0u;
    for (; at + 8u <= size; at += 8u) { state = xx_mix_long(state, u64_of(big_word(value, at), big_word(value, at + 4u))); }
    for (; at + 4u <= size; at += 4u) { state = xx_mix_word(state, big_word(value, at)); }
    for (; at < size; at++) { state = xx_mix_byte(state, big_byte(value, at)); }
    return xx_finish(state);
}
