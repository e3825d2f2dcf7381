// Bytes that sort, one by one, as Spark sorts a flat value within an array. SortableBytes explains the first byte.

fn sortable_append(word: u64) {
    for (var shift = 64u; shift > 0u; shift -= 8u) {
        heap_append(u32(word >> (shift - 8u)) & 0xFFu);
    }
}

fn sortable_number(high: i64, low: u64, has_low: bool) -> Piece {
    if (!heap_reserve(select(9u, 17u, has_low))) { return Piece(); }
    let start = heap_cursor;
    heap_append(2u);
    sortable_append(bitcast<u64>(high) ^ 0x8000000000000000lu);
    if (has_low) { sortable_append(low); }
    return heap_piece(start, heap_cursor);
}

// Two zeros end a text, so a zero within it is followed by 255.
fn sortable_text(text: Text) -> Piece {
    var zeros = 0u;
    for (var at = 0u; at < text.size; at++) {
        zeros += u32(text_byte(text, at) == 0u);
    }
    if (!heap_reserve(text.size + zeros + 3u)) { return Piece(); }
    let start = heap_cursor;
    heap_append(2u);
    for (var at = 0u; at < text.size; at++) {
        let byte = text_byte(text, at);
        heap_append(byte);
        if (byte == 0u) { heap_append(0xFFu); }
    }
    heap_append(0u);
    heap_append(0u);
    return heap_piece(start, heap_cursor);
}
