// Writes JSON as Jackson does. A text is put twice, in a loop that ends with `json_repeats`: the first turn only
// measures it, and the second writes it to the heap.

var<private> json_is_measuring: bool;
var<private> json_put_bytes: u32;

fn json_begin() {
    json_is_measuring = true;
    json_put_bytes = 0u;
}

fn json_repeats() -> bool {
    if (!json_is_measuring) { return false; }
    let size = json_put_bytes;
    json_is_measuring = false;
    json_put_bytes = 0u;
    return heap_reserve(size);
}

fn json_written() -> Piece {
    return heap_piece(heap_cursor - json_put_bytes, heap_cursor);
}

fn json_put(byte: u32) {
    json_put_bytes++;
    if (!json_is_measuring) { heap_append(byte); }
}

fn json_put_piece(piece: Piece) {
    json_put_bytes += piece.y;
    for (var at = 0u; !json_is_measuring && at < piece.y; at++) {
        heap_append(byte_at(piece.x + at));
    }
}

// What follows the backslash in the escape of a byte, or 0 if it needs none.
fn json_escape_letter(byte: u32, escapes_pairs: bool) -> u32 {
    var letter = select(0u, JSON_LETTER_U, byte < SPACE || (byte >= 0xF0u && escapes_pairs));
    switch (byte) {
        case 0x22u, 0x5Cu: { letter = byte; }
        case 8u: { letter = 0x62u; }
        case 9u: { letter = 0x74u; }
        case 10u: { letter = 0x6Eu; }
        case 12u: { letter = 0x66u; }
        case 13u: { letter = 0x72u; }
        default: {}
    }
    return letter;
}

// The text must be valid UTF-8. Jackson escapes surrogate pairs when it writes to bytes, and not to characters.
fn json_put_string(text: Text, escapes_pairs: bool) {
    json_put(JSON_QUOTE);
    for (var at = 0u; at < text.size; at++) {
        let first = text_byte(text, at);
        let letter = json_escape_letter(first, escapes_pairs);
        var size = select(select(2u, 6u, letter == JSON_LETTER_U), 1u, letter == 0u);
        // The hexadecimal digits that are still to come, from the highest bits down.
        var digits = first << 16u;
        if (first >= 0xF0u && escapes_pairs) {
            let code = text_code_point(text, at);
            digits = ((0xD7C0u + (code >> 10u)) << 16u) | 0xDC00u | (code & 0x3FFu);
            size = 12u;
            at += 3u;
        }
        for (var written = 0u; written < size; written++) {
            let place = select(written, written - 6u, written >= 6u);
            var byte = select(select(letter, JSON_BACKSLASH, place == 0u), first, letter == 0u);
            if (place >= 2u) {
                byte = (digits >> 28u) + select(DIGIT_ZERO, 0x37u, digits >= 0xA0000000u);
                digits <<= 4u;
            }
            json_put(byte);
        }
    }
    json_put(JSON_QUOTE);
}

fn json_quoted(text: Text) -> Piece {
    json_begin();
    loop {
        json_put_string(text, false);
        if (!json_repeats()) { break; }
    }
    return json_written();
}

// Java's words for NaN and the infinities are no numbers in JSON, so they get quotes.
fn json_floating(bits: u64, is_double: bool, shortest: bool) -> FloatingText {
    if (!heap_reserve(MOST_FLOATING_BYTES)) { return FloatingText(Piece(), true); }
    let start = heap_cursor;
    let infinity = select(0x7F800000lu, DOUBLE_INFINITY, is_double);
    let is_word = (bits & infinity) == infinity;
    if (is_word) { heap_append(JSON_QUOTE); }
    let known = append_floating(bits, is_double, shortest);
    if (is_word) { heap_append(JSON_QUOTE); }
    return FloatingText(heap_piece(start, heap_cursor), known);
}

// The texts of the parts of an object or an array, on the heap. Each part is two pieces: its key with the colon, and
// its value. A part with no value is left out.
struct JsonParts {
    address: u32,
    // It is 0 if the heap is full.
    count: u32,
}

fn json_parts(count: u32) -> JsonParts {
    if (!heap_reserve(count * 16u)) { return JsonParts(); }
    return JsonParts(heap_cursor >> 2u, count);
}

fn json_set_part(parts: JsonParts, index: u32, key: Piece, value: Piece) {
    if (index >= parts.count) { return; }
    let at = parts.address + 4u * index;
    scratch[at] = key.x;
    scratch[at + 1u] = key.y;
    scratch[at + 2u] = value.x;
    scratch[at + 3u] = value.y;
}

fn json_joined(parts: JsonParts, is_object: bool) -> Piece {
    json_begin();
    loop {
        json_put(select(JSON_OPEN_BRACKET, JSON_OPEN_BRACE, is_object));
        for (var at = parts.address; at < parts.address + 4u * parts.count; at += 4u) {
            if (scratch[at + 3u] == 0u) { continue; }
            if (json_put_bytes > 1u) { json_put(JSON_COMMA); }
            json_put_piece(Piece(scratch[at], scratch[at + 1u]));
            json_put_piece(Piece(scratch[at + 2u], scratch[at + 3u]));
        }
        json_put(select(JSON_CLOSE_BRACKET, JSON_CLOSE_BRACE, is_object));
        if (!json_repeats()) { break; }
    }
    return json_written();
}
