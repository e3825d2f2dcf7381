// Finding one text in another, and comparing two.

// Like `text_position`, but from the character at `start`. An empty part is at 1, wherever the search starts.
fn text_locate(text: Text, part: Text, start: i32) -> i32 {
    if (start < 1 || part.size == 0u) { return select(1, 0, start < 1); }
    var position = 1;
    for (var at = 0u; at + part.size <= text.size; at += character_size(text_byte(text, at))) {
        if (position >= start) {
            if (text_matches_at(text, at, part)) { return position; }
        }
        position++;
    }
    return 0;
}

// The range before the delimiter with this number, or after it for a negative count. Occurrences may overlap.
fn text_substring_index(text: Text, delimiter: Text, count: i32) -> vec2<u32> {
    if (delimiter.size == 0u || count == 0) { return vec2(0u, 0u); }
    var left = i32_magnitude(count);
    for (var passed = 0u; passed + delimiter.size <= text.size; passed++) {
        let at = select(text.size - delimiter.size - passed, passed, count > 0);
        left -= u32(text_matches_at(text, at, delimiter));
        if (left == 0u) { return select(vec2(at + delimiter.size, text.size), vec2(0u, at), count > 0); }
    }
    return vec2(0u, text.size);
}

// The number of the first field that equals `word` in a list with commas, counted from 1, or else 0.
fn text_find_in_set(word: Text, list: Text) -> i32 {
    var field = 1;
    var start = 0u;
    for (var at = 0u; at <= list.size; at++) {
        if (at < list.size && text_byte(list, at) != 44u) { continue; }
        if (at - start == word.size) {
            if (text_matches_at(list, start, word)) { return field; }
        }
        field++;
        start = at + 1u;
    }
    return 0;
}

fn text_has_code_point(text: Text, code: u32) -> bool {
    for (var at = 0u; at < text.size;) {
        let other = text_code_point(text, at);
        if (other == code) { return true; }
        at += code_point_size(other);
    }
    return false;
}

// The range that is left without any of `characters` at the chosen ends.
fn text_trim_characters(text: Text, characters: Text, leading: bool, trailing: bool) -> vec2<u32> {
    var range = vec2(0u, text.size);
    while (leading && range.x < range.y) {
        let code = text_code_point(text, range.x);
        if (!text_has_code_point(characters, code)) { break; }
        range.x += code_point_size(code);
    }
    for (var at = range.y; trailing && at > range.x; at--) {
        if ((text_byte(text, at - 1u) & 0xC0u) == 0x80u) { continue; }
        if (!text_has_code_point(characters, text_code_point(text, at - 1u))) { break; }
        range.y = at - 1u;
    }
    return range;
}

// A cell of an edit distance's table is a code point above 11 bits of distance.
const EDIT_DISTANCE_BITS = 11u;
const LONGEST_EDIT_DISTANCE = 0x7FFu;
const MOST_EDIT_CELLS = 0x100000u;
const EDIT_DISTANCE_IS_TOO_LONG = -2;

// Levenshtein's distance in characters, or -1 if it is over the threshold. One row of the table lies on the heap.
fn text_edit_distance(a: Text, b: Text, threshold: i32) -> i32 {
    let columns = u32(text_length(a));
    let rows = u32(text_length(b));
    if (i32(max(columns, rows) - min(columns, rows)) > threshold) { return -1; }
    if (max(columns, rows) > LONGEST_EDIT_DISTANCE || columns * rows > MOST_EDIT_CELLS) {
        return EDIT_DISTANCE_IS_TOO_LONG;
    }
    if (!heap_reserve(columns * 4u)) { return 0; }
    let cells = heap_cursor >> 2u;
    var at = 0u;
    for (var column = 0u; column < columns; column++) {
        let code = text_code_point(a, at);
        scratch[cells + column] = (code << EDIT_DISTANCE_BITS) | (column + 1u);
        at += code_point_size(code);
    }
    var latest = columns;
    at = 0u;
    for (var done = 0u; done < rows; done++) {
        let code = text_code_point(b, at);
        at += code_point_size(code);
        var diagonal = done;
        latest = done + 1u;
        for (var column = 0u; column < columns; column++) {
            let cell = scratch[cells + column];
            let above = cell & LONGEST_EDIT_DISTANCE;
            latest = min(min(latest, above) + 1u, diagonal + u32((cell >> EDIT_DISTANCE_BITS) != code));
            scratch[cells + column] = cell - above + latest;
            diagonal = above;
        }
    }
    return select(i32(latest), -1, i32(latest) > threshold);
}
