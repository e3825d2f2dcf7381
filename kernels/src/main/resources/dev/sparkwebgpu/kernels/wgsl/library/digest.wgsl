// MD5 (RFC 1321), SHA-1 and SHA-2 (FIPS 180-4) as hexadecimal text, and CRC-32. DigestTables makes their constants.

// The size of a message with its padding, which has a mark and then the length in the last eighth of a block.
fn digest_padded_size(text: Text, block_size: u32) -> u32 {
    return (text.size + (block_size >> 3u) + block_size) & ~(block_size - 1u);
}

// Four bytes of the padded message. A text is so short that its length in bits fits the word at `length_at`.
fn digest_word(text: Text, start: u32, length_at: u32, is_big_endian: bool) -> u32 {
    if (start > text.size) { return select(0u, text.size << 3u, start == length_at); }
    let present = min(text.size - start, 4u);
    var word = select(0u, 0x80u << ((8u * present) & 31u), present < 4u);
    for (var at = 0u; at < present; at++) {
        word |= text_byte(text, start + at) << (8u * at);
    }
    return select(word, digest_swap_bytes(word), is_big_endian);
}

fn digest_swap_bytes(word: u32) -> u32 {
    return (word << 24u) | ((word & 0xFF00u) << 8u) | ((word >> 8u) & 0xFF00u) | (word >> 24u);
}

fn digest_rotate_left(word: u32, bits: u32) -> u32 {
    return (word << bits) | (word >> (32u - bits));
}

fn digest_rotate_right(word: u32, bits: u32) -> u32 {
    return (word >> bits) | (word << (32u - bits));
}

fn digest_rotate_long(word: u64, bits: u32) -> u64 {
    return (word >> bits) | (word << (64u - bits));
}

// Four small hexadecimal digits for the low 16 bits of a word.
fn digest_digits(bits: u32) -> u32 {
    let nibbles = ((bits >> 12u) & 0xFu) | (bits & 0xF00u) | ((bits & 0xF0u) << 12u) | ((bits & 0xFu) << 24u);
    let letters = ((nibbles + 0x06060606u) >> 4u) & 0x01010101u;
    return nibbles + 0x30303030u + 39u * letters;
}

fn digest_append(word: u32) {
    heap_append_word(digest_digits(word >> 16u));
    heap_append_word(digest_digits(word));
}

fn md5_text(text: Text, sines: Piece) -> Piece {
    let end = digest_padded_size(text, 64u);
    var state = vec4(0x67452301u, 0xEFCDAB89u, 0x98BADCFEu, 0x10325476u);
    var words = array<u32, 16>();
    for (var block = 0u; block < end; block += 64u) {
        for (var at = 0u; at < 16u; at++) {
            words[at] = digest_word(text, block + 4u * at, end - 8u, false);
        }
        var v = state;
        for (var turn = 0u; turn < 64u; turn++) {
            let mixes = vec4(v.w ^ (v.y & (v.z ^ v.w)), v.z ^ (v.w & (v.y ^ v.z)), v.y ^ v.z ^ v.w, v.z ^ (v.y | ~v.w));
            let places = vec4(turn, 5u * turn + 1u, 3u * turn + 5u, 7u * turn);
            let rotations = vec4(0x16110C07u, 0x140E0905u, 0x17100B04u, 0x150F0A06u) >> vec4(8u * (turn & 3u));
            let quarter = turn >> 4u;
            let sum = v.x + mixes[quarter] + table_word(sines, turn) + words[places[quarter] & 15u];
            v = vec4(v.w, v.y + digest_rotate_left(sum, rotations[quarter] & 31u), v.y, v.z);
        }
        state += v;
    }
    if (!heap_reserve(32u)) { return Piece(); }
    let origin = heap_cursor;
    for (var at = 0u; at < 4u; at++) {
        digest_append(digest_swap_bytes(state[at]));
    }
    return heap_piece(origin, heap_cursor);
}

fn sha1_text(text: Text) -> Piece {
    let end = digest_padded_size(text, 64u);
    var state = vec4(0x67452301u, 0xEFCDAB89u, 0x98BADCFEu, 0x10325476u);
    var fifth = 0xC3D2E1F0u;
    var words = array<u32, 16>();
    for (var block = 0u; block < end; block += 64u) {
        for (var at = 0u; at < 16u; at++) {
            words[at] = digest_word(text, block + 4u * at, end - 4u, true);
        }
        var v = state;
        var e = fifth;
        for (var turn = 0u; turn < 80u; turn++) {
            let word = words[turn & 15u];
            let later = word ^ words[(turn + 2u) & 15u] ^ words[(turn + 8u) & 15u] ^ words[(turn + 13u) & 15u];
            words[turn & 15u] = digest_rotate_left(later, 1u);
            let parity = v.y ^ v.z ^ v.w;
            let mixes = vec4(v.w ^ (v.y & (v.z ^ v.w)), parity, (v.y & v.z) | (v.w & (v.y | v.z)), parity)
                + vec4(0x5A827999u, 0x6ED9EBA1u, 0x8F1BBCDCu, 0xCA62C1D6u);
            let sum = digest_rotate_left(v.x, 5u) + mixes[turn / 20u] + e + word;
            e = v.w;
            v = vec4(sum, v.x, digest_rotate_left(v.y, 30u), v.z);
        }
        state += v;
        fifth += e;
    }
    if (!heap_reserve(40u)) { return Piece(); }
    let origin = heap_cursor;
    for (var at = 0u; at < 5u; at++) {
        digest_append(select(state[at & 3u], fifth, at == 4u));
    }
    return heap_piece(origin, heap_cursor);
}

// SHA-2's table has longs: 80 for the rounds, then the first states of SHA-512 and of SHA-384. SHA-256 uses their high
// halves, except that SHA-224 starts from the low halves of SHA-384's state.
const SHA512_STATE = 80u;
const SHA384_STATE = 88u;

fn sha2_halves(table: Piece, first: u32, is_high: bool) -> vec4<u32> {
    let at = 2u * first + u32(is_high);
    return vec4(
        table_word(table, at), table_word(table, at + 2u), table_word(table, at + 4u), table_word(table, at + 6u));
}

fn sha2_long(table: Piece, index: u32) -> u64 {
    return u64_of(table_word(table, 2u * index), table_word(table, 2u * index + 1u));
}

fn sha2_longs(table: Piece, at: u32) -> vec4<u64> {
    return vec4(sha2_long(table, at), sha2_long(table, at + 1u), sha2_long(table, at + 2u), sha2_long(table, at + 3u));
}

fn sha256_has_length(bits: i32) -> bool {
    return bits == 0 || bits == 224 || bits == 256;
}

fn sha256_text(text: Text, bits: i32, table: Piece) -> Piece {
    if (!sha256_has_length(bits)) { return Piece(); }
    let end = digest_padded_size(text, 64u);
    let is_whole = bits != 224;
    let first = select(SHA384_STATE, SHA512_STATE, is_whole);
    var front = sha2_halves(table, first, is_whole);
    var back = sha2_halves(table, first + 4u, is_whole);
    var words = array<u32, 16>();
    for (var block = 0u; block < end; block += 64u) {
        for (var at = 0u; at < 16u; at++) {
            words[at] = digest_word(text, block + 4u * at, end - 4u, true);
        }
        var a = front;
        var e = back;
        for (var turn = 0u; turn < 64u; turn++) {
            let word = words[turn & 15u];
            let x = words[(turn + 1u) & 15u];
            let y = words[(turn + 14u) & 15u];
            words[turn & 15u] = word + words[(turn + 9u) & 15u]
                + (digest_rotate_right(x, 7u) ^ digest_rotate_right(x, 18u) ^ (x >> 3u))
                + (digest_rotate_right(y, 17u) ^ digest_rotate_right(y, 19u) ^ (y >> 10u));
            let chosen = e.w + (e.z ^ (e.x & (e.y ^ e.z))) + table_word(table, 2u * turn + 1u) + word
                + (digest_rotate_right(e.x, 6u) ^ digest_rotate_right(e.x, 11u) ^ digest_rotate_right(e.x, 25u));
            let majority = ((a.x & a.y) | (a.z & (a.x | a.y)))
                + (digest_rotate_right(a.x, 2u) ^ digest_rotate_right(a.x, 13u) ^ digest_rotate_right(a.x, 22u));
            e = vec4(a.w + chosen, e.xyz);
            a = vec4(chosen + majority, a.xyz);
        }
        front += a;
        back += e;
    }
    let count = select(7u, 8u, is_whole);
    if (!heap_reserve(8u * count)) { return Piece(); }
    let origin = heap_cursor;
    for (var at = 0u; at < count; at++) {
        digest_append(front.x);
        front = vec4(front.yzw, back.x);
        back = back.yzwx;
    }
    return heap_piece(origin, heap_cursor);
}

fn sha512_has_length(bits: i32) -> bool {
    return bits == 384 || bits == 512;
}

fn sha512_text(text: Text, bits: i32, table: Piece) -> Piece {
    if (!sha512_has_length(bits)) { return Piece(); }
    let end = digest_padded_size(text, 128u);
    let first = select(SHA384_STATE, SHA512_STATE, bits == 512);
    var front = sha2_longs(table, first);
    var back = sha2_longs(table, first + 4u);
    var words = array<u64, 16>();
    for (var block = 0u; block < end; block += 128u) {
        for (var at = 0u; at < 32u; at++) {
            words[at >> 1u] = (words[at >> 1u] << 32u) | u64(digest_word(text, block + 4u * at, end - 4u, true));
        }
        var a = front;
        var e = back;
        for (var turn = 0u; turn < 80u; turn++) {
            let word = words[turn & 15u];
            let x = words[(turn + 1u) & 15u];
            let y = words[(turn + 14u) & 15u];
            words[turn & 15u] = word + words[(turn + 9u) & 15u]
                + (digest_rotate_long(x, 1u) ^ digest_rotate_long(x, 8u) ^ (x >> 7u))
                + (digest_rotate_long(y, 19u) ^ digest_rotate_long(y, 61u) ^ (y >> 6u));
            let chosen = e.w + (e.z ^ (e.x & (e.y ^ e.z))) + sha2_long(table, turn) + word
                + (digest_rotate_long(e.x, 14u) ^ digest_rotate_long(e.x, 18u) ^ digest_rotate_long(e.x, 41u));
            let majority = ((a.x & a.y) | (a.z & (a.x | a.y)))
                + (digest_rotate_long(a.x, 28u) ^ digest_rotate_long(a.x, 34u) ^ digest_rotate_long(a.x, 39u));
            e = vec4(a.w + chosen, e.xyz);
            a = vec4(chosen + majority, a.xyz);
        }
        front += a;
        back += e;
    }
    let count = u32(bits) >> 6u;
    if (!heap_reserve(16u * count)) { return Piece(); }
    let origin = heap_cursor;
    for (var at = 0u; at < count; at++) {
        digest_append(u32(front.x >> 32u));
        digest_append(u32(front.x));
        front = vec4(front.yzw, back.x);
        back = back.yzwx;
    }
    return heap_piece(origin, heap_cursor);
}

fn text_crc32(text: Text, remainders: Piece) -> u32 {
    var crc = 0xFFFFFFFFu;
    for (var at = 0u; at < text.size; at++) {
        crc = (crc >> 8u) ^ table_word(remainders, (crc ^ text_byte(text, at)) & 0xFFu);
    }
    return ~crc;
}
