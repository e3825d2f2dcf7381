// Strings and binary values. A value is a list of pieces, and a piece is an address and a size, so bytes are rarely
// moved before the output is written. The kernel declares `Text`, `text_byte` and the constructors, for as many pieces
// as it needs, and `HAS_HEAP`.

alias Piece = vec2<u32>;

// The upper bits of an address say which buffer it points into, and how to map the case of ASCII letters.
const ADDRESS_BITS = 0x1FFFFFFFu;
const IN_CONSTANTS = 0x20000000u;
// The heap has the upper half of the constants' addresses.
const IN_HEAP = 0x30000000u;
const AS_UPPER = 0x40000000u;
const AS_LOWER = 0x80000000u;

fn byte_at(address: u32) -> u32 {
    let index = (address & ADDRESS_BITS) >> 2u;
    var word = 0u;
    if (HAS_HEAP && (address & IN_HEAP) == IN_HEAP) {
        word = scratch[(address & ADDRESS_BITS & ~IN_HEAP) >> 2u];
    } else if ((address & IN_CONSTANTS) != 0u) {
        word = constants[index];
    } else {
        word = input[index];
    }
    let byte = (word >> ((address & 3u) * 8u)) & 0xFFu;
    let flips = ((address & AS_UPPER) != 0u && byte - 97u < 26u) || ((address & AS_LOWER) != 0u && byte - 65u < 26u);
    return select(byte, byte ^ 32u, flips);
}

// A word of a table that was passed as a binary literal.
fn table_word(table: Piece, index: u32) -> u32 {
    return constants[((table.x & ADDRESS_BITS) >> 2u) + index];
}

fn piece_as_text(piece: Piece) -> Text {
    var text = Text();
    text.size = piece.y;
    text.p0 = piece;
    return text;
}

fn piece_in_case(piece: Piece, letter_case: u32) -> Piece {
    return Piece((piece.x & (ADDRESS_BITS | IN_CONSTANTS)) | letter_case, piece.y);
}

// What a range of a value's bytes keeps of the piece that begins at byte `start` of the value.
fn piece_clipped(piece: Piece, start: u32, range: vec2<u32>) -> Piece {
    let first = clamp(range.x, start, start + piece.y);
    return Piece(piece.x + (first - start), clamp(range.y, first, start + piece.y) - first);
}

fn text_matches_at(text: Text, start: u32, part: Text) -> bool {
    if (start > text.size || part.size > text.size - start) { return false; }
    for (var at = 0u; at < part.size; at++) {
        if (text_byte(text, start + at) != text_byte(part, at)) { return false; }
    }
    return true;
}

fn text_equals(a: Text, b: Text) -> bool {
    if (a.size != b.size) { return false; }
    return text_matches_at(a, 0u, b);
}

fn text_compare(a: Text, b: Text) -> i32 {
    for (var at = 0u; at < min(a.size, b.size); at++) {
        let difference = i32(text_byte(a, at)) - i32(text_byte(b, at));
        if (difference != 0) { return difference; }
    }
    return i32(a.size) - i32(b.size);
}

fn text_contains(text: Text, part: Text) -> bool {
    for (var start = 0u; start + part.size <= text.size; start++) {
        if (text_matches_at(text, start, part)) { return true; }
    }
    return false;
}

fn text_is_ascii(text: Text) -> bool {
    var seen = 0u;
    for (var at = 0u; at < text.size; at++) {
        seen |= text_byte(text, at);
    }
    return seen < 0x80u;
}

// As in Spark, a byte that cannot begin a character counts as one.
fn character_size(first: u32) -> u32 {
    return select(1u + u32(first >= 0xC2u) + u32(first >= 0xE0u) + u32(first >= 0xF0u), 1u, first > 0xF4u);
}

fn text_length(text: Text) -> i32 {
    var characters = 0;
    for (var at = 0u; at < text.size; at += character_size(text_byte(text, at))) {
        characters++;
    }
    return characters;
}

fn text_is_utf8(text: Text) -> bool {
    var expected = 0u;
    var allowed = vec2(0x80u, 0xBFu);
    for (var at = 0u; at < text.size; at++) {
        let byte = text_byte(text, at);
        if (expected > 0u) {
            if (byte < allowed.x || byte > allowed.y) { return false; }
            expected--;
            allowed = vec2(0x80u, 0xBFu);
        } else if (byte >= 0x80u) {
            expected = character_size(byte) - 1u;
            if (expected == 0u) { return false; }
            // Overlong forms, surrogates and code points past U+10FFFF show in the second byte.
            allowed = vec2(
                select(select(0x80u, 0x90u, byte == 0xF0u), 0xA0u, byte == 0xE0u),
                select(select(0xBFu, 0x8Fu, byte == 0xF4u), 0x9Fu, byte == 0xEDu));
        }
    }
    return expected == 0u;
}

// The units that SQL's substring keeps of `total`. Position 1 is the first, and a negative one counts from the end.
fn substring_units(total: i32, position: i32, count: i32) -> vec2<u32> {
    let start = select(max(position, 1) - 1, total + position, position < 0);
    let sum = start + count;
    let overflows = ((start ^ sum) & (count ^ sum)) < 0;
    let end = select(sum, select(0x7FFFFFFF, 0, count < 0), overflows);
    return vec2(u32(max(start, 0)), u32(max(end, max(start, 0))));
}

fn text_skip(text: Text, start: u32, characters: u32) -> u32 {
    var at = start;
    for (var skipped = 0u; skipped < characters && at < text.size; skipped++) {
        at += character_size(text_byte(text, at));
    }
    return at;
}

fn text_substring(text: Text, position: i32, count: i32) -> vec2<u32> {
    var total = 0;
    if (position < 0) { total = text_length(text); }
    let units = substring_units(total, position, count);
    let start = text_skip(text, 0u, units.x);
    return vec2(start, text_skip(text, start, units.y - units.x));
}

// A set has one bit for each ASCII character.
fn ascii_set_has(bits: vec4<u32>, byte: u32) -> bool {
    return byte < 0x80u && ((bits[(byte >> 5u) & 3u] >> (byte & 31u)) & 1u) != 0u;
}

// The range that is left without the characters of `blanks` at the chosen ends.
fn text_trim(text: Text, blanks: vec4<u32>, leading: bool, trailing: bool) -> vec2<u32> {
    var range = vec2(0u, text.size);
    while (leading && range.x < range.y && ascii_set_has(blanks, text_byte(text, range.x))) { range.x++; }
    while (trailing && range.x < range.y && ascii_set_has(blanks, text_byte(text, range.y - 1u))) { range.y--; }
    return range;
}
