// Searching, splitting, replacing, padding, repeating and reversing text.

// Counts characters from 1, and gives 0 if the part is absent.
fn text_position(text: Text, part: Text) -> i32 {
    var position = 1;
    for (var at = 0u; at + part.size <= text.size; at += character_size(text_byte(text, at))) {
        if (text_matches_at(text, at, part)) { return position; }
        position++;
    }
    return 0;
}

// The byte at which a part next occurs, or else the size of the text. An empty part occurs nowhere.
fn text_find(text: Text, part: Text, start: u32) -> u32 {
    for (var at = start; part.size > 0u && at + part.size <= text.size; at++) {
        if (text_matches_at(text, at, part)) { return at; }
    }
    return text.size;
}

// Occurrences do not overlap.
fn text_occurrences(text: Text, part: Text) -> u32 {
    var count = 0u;
    var start = 0u;
    loop {
        let found = text_find(text, part, start);
        if (found == text.size) { break; }
        count++;
        start = found + part.size;
    }
    return count;
}

// The range of the field at an index, counted from 0. Past the last one it is empty.
fn text_field(text: Text, delimiter: Text, index: i32) -> vec2<u32> {
    var start = 0u;
    for (var field = 0; field <= index; field++) {
        let end = text_find(text, delimiter, start);
        if (field == index) { return vec2(start, end); }
        if (end == text.size) { break; }
        start = end + delimiter.size;
    }
    return vec2(0u, 0u);
}

// `first + count * each`, or the largest u32 if that is more than `most`.
fn size_up_to(first: u32, count: u32, each: u32, most: u32) -> u32 {
    return select(first + count * each, 0xFFFFFFFFu, first > most || count > (most - first) / max(each, 1u));
}

struct MadeText {
    piece: Piece,
    too_long: bool,
}

fn heap_append_text(text: Text, start: u32, end: u32) {
    for (var at = start; at < end; at++) {
        heap_append(text_byte(text, at));
    }
}

fn text_replaced(text: Text, part: Text, replacement: Text, most_bytes: u32) -> MadeText {
    let count = text_occurrences(text, part);
    let size = size_up_to(text.size - count * part.size, count, replacement.size, most_bytes);
    if (size > most_bytes) { return MadeText(Piece(), true); }
    if (!heap_reserve(size)) { return MadeText(); }
    let origin = heap_cursor;
    var start = 0u;
    for (var done = 0u; done <= count; done++) {
        let found = text_find(text, part, start);
        heap_append_text(text, start, found);
        heap_append_text(replacement, 0u, select(replacement.size, 0u, done == count));
        start = found + part.size;
    }
    return MadeText(heap_piece(origin, heap_cursor), false);
}

// The characters of `filler`, over and over, that a text of `has` characters lacks to have `wanted`.
fn text_padding(filler: Text, has: i32, wanted: i32, most_bytes: u32) -> MadeText {
    // Where the difference wraps, some versions of Spark fail.
    if (wanted < has - 2147483647 - 1) { return MadeText(Piece(), true); }
    if (wanted <= has || filler.size == 0u) { return MadeText(); }
    let lacking = u32(wanted - has);
    let each = u32(text_length(filler));
    let size = size_up_to(text_skip(filler, 0u, u32_remainder(lacking, each)), lacking / each, filler.size, most_bytes);
    if (size > most_bytes) { return MadeText(Piece(), true); }
    if (!heap_reserve(size)) { return MadeText(); }
    let origin = heap_cursor;
    for (var at = 0u; at < size; at++) {
        heap_append(text_byte(filler, u32_remainder(at, filler.size)));
    }
    return MadeText(heap_piece(origin, heap_cursor), false);
}

// Whether nothing but spaces follows the first `limit` characters.
fn text_fits(text: Text, limit: i32) -> bool {
    for (var at = text_skip(text, 0u, u32(limit)); at < text.size; at++) {
        if (text_byte(text, at) != 32u) { return false; }
    }
    return true;
}

fn text_repeated(text: Text, times: i32, most_bytes: u32) -> MadeText {
    if (times <= 0 || text.size == 0u) { return MadeText(); }
    let size = size_up_to(0u, u32(times), text.size, most_bytes);
    if (size > most_bytes) { return MadeText(Piece(), true); }
    if (!heap_reserve(size)) { return MadeText(); }
    let origin = heap_cursor;
    for (var done = 0; done < times; done++) {
        heap_append_text(text, 0u, text.size);
    }
    return MadeText(heap_piece(origin, heap_cursor), false);
}

fn text_reversed(text: Text, in_bytes: bool) -> Piece {
    if (!heap_reserve(text.size)) { return Piece(); }
    heap_cursor += text.size;
    let end = heap_cursor;
    for (var at = 0u; at < text.size;) {
        let size = min(select(character_size(text_byte(text, at)), 1u, in_bytes), text.size - at);
        for (var left = size; left > 0u; left--) {
            heap_prepend(text_byte(text, at + left - 1u));
        }
        at += size;
    }
    return heap_piece(heap_cursor, end);
}

// The character whose code point is the low byte of a number. A negative number gives no character.
fn latin1_text(number: i64) -> Piece {
    if (number < 0li) { return Piece(); }
    if (!heap_reserve(2u)) { return Piece(); }
    let origin = heap_cursor;
    heap_append_code_point(i64_words(number).x & 0xFFu);
    return heap_piece(origin, heap_cursor);
}
