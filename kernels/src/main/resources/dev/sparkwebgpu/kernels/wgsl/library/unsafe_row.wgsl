// Writes Spark's UnsafeRow to the heap: a null bit and a slot of 8 bytes for each field, then the values that have no
// fixed size. The slot of such a value holds its size and its offset in the row.

fn row_append(low: u32, high: u32) {
    scratch[heap_cursor >> 2u] = low;
    scratch[(heap_cursor >> 2u) + 1u] = high;
    heap_cursor += 8u;
}

fn row_padded(bytes: u32) -> u32 {
    return (bytes + 7u) & ~7u;
}

fn row_append_text(text: Text, size: u32) {
    for (var at = 0u; at < size; at++) { heap_append(text_byte(text, at)); }
    for (var at = size; at < row_padded(size); at++) { heap_append(0u); }
}

// A wide decimal has 16 bytes, also if it is shorter or null.
fn row_append_big(value: Big, size: u32) {
    for (var at = 0u; at < 16u; at++) { heap_append(select(0u, big_byte(value, at), at < size)); }
}

// The next two read a binary value that is one piece. Outside it they give zero.
fn unsafe_word(bytes: Piece, offset: i32, size: u32) -> u64 {
    var word = 0lu;
    for (var at = size; at > 0u && offset >= 0 && u32(offset) + size <= bytes.y; at--) {
        word = (word << 8u) | u64(byte_at(bytes.x + u32(offset) + at - 1u));
    }
    return word;
}

// The bytes that a slot points to. Its upper half is their offset, and its lower half their size.
fn unsafe_part(bytes: Piece, slot: u64) -> Piece {
    return piece_clipped(bytes, 0u, vec2(u32(slot >> 32u), u32_saturating_add(u32(slot >> 32u), u32(slot))));
}

fn unsafe_is_null(bytes: Piece, bitmap: i32, index: i32) -> bool {
    return ((u32(unsafe_word(bytes, bitmap + (index >> 3u), 1u)) >> (u32(index) & 7u)) & 1u) != 0u;
}

// A long decimal is stored as a BigInteger gives it.
fn unsafe_decimal(bytes: Piece) -> Big {
    var value = big_of(select(0li, -1li, bytes.y > 0u && byte_at(bytes.x) >= 0x80u));
    for (var at = 0u; at < min(bytes.y, 16u); at++) {
        value = big_shift_left(value, 8u);
        value.x |= u64(byte_at(bytes.x + at));
    }
    return value;
}
