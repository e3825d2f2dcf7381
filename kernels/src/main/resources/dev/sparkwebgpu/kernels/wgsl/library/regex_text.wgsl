// Extracting, splitting and replacing by regular expressions. Each function calls the interpreter from one place.

// How many matches or fields a walk has seen, and the range of the one that it looked for. A negative index finds
// none, so the walk counts them all.
struct RegexWalk {
    count: u32,
    range: vec2<u32>,
    steps: u32,
    doubt: u32,
}

// Each element of a list walks the text again. This limits the steps of all those walks together.
const REGEX_MOST_LIST_STEPS = 0x1000000u;

fn regex_list_is_too_long(walk: RegexWalk) -> bool {
    return walk.steps > REGEX_MOST_LIST_STEPS / max(walk.count, 1u);
}

fn regex_group(slot: u32) -> vec2<u32> {
    return vec2(regex_slots[slot], regex_slots[slot + 1u]);
}

fn regex_matches(text: Text, regex: Piece, index: i32) -> RegexWalk {
    var search = regex_search_at(0u);
    var count = 0u;
    var range = vec2(REGEX_UNSET);
    loop {
        search = regex_find(text, regex, search);
        if (!search.found) { break; }
        count++;
        if (i32(count) - 1 == index) {
            range = regex_group(table_word(regex, REGEX_RESULT_SLOT));
            break;
        }
    }
    return RegexWalk(count, range, search.steps, search.doubt);
}

fn regex_position(text: Text, walk: RegexWalk) -> i32 {
    if (walk.count == 0u) { return 0; }
    var position = 1;
    for (var at = 0u; at < min(walk.range.x, text.size); at += character_size(text_byte(text, at))) {
        position++;
    }
    return position;
}

// A limit that is not positive is none.
fn regex_fields(text: Text, regex: Piece, limit: i32, index: i32) -> RegexWalk {
    var search = regex_search_at(0u);
    var count = 1;
    var range = vec2(0u, text.size);
    while (count != limit) {
        search = regex_find(text, regex, search);
        if (!search.found) { break; }
        // An empty match at the start makes no field.
        if (search.range.y > 0u) {
            if (count - 1 == index) {
                range.y = search.range.x;
                break;
            }
            range.x = search.range.y;
            count++;
        }
    }
    return RegexWalk(u32(count), range, search.steps, search.doubt);
}

// An empty separator lies between any two characters. With `truncates`, the last field too is just one character.
fn regex_plain_fields(text: Text, separator: Text, limit: i32, index: i32, truncates: bool) -> RegexWalk {
    let first = text_byte(separator, 0u);
    var count = 1;
    var range = vec2(0u, text.size);
    var at = 0u;
    while (at < text.size && count != limit) {
        let byte = text_byte(text, at);
        var separates = at > range.x && (byte & 0xC0u) != 0x80u;
        if (separator.size > 0u) {
            separates = byte == first;
            if (separates && separator.size > 1u) { separates = text_matches_at(text, at, separator); }
        }
        if (!separates) {
            at++;
        } else if (count - 1 == index) {
            range.y = at;
            break;
        } else {
            at += separator.size;
            range.x = at;
            count++;
        }
    }
    if (truncates) { range.y = min(range.y, range.x + character_size(text_byte(text, range.x))); }
    return RegexWalk(u32(count), range, at, 0u);
}

struct RegexReplaced {
    piece: Piece,
    too_long: bool,
    doubt: u32,
}

// An item of a replacement is a byte, or this plus the slot of a group.
const REGEX_FIRST_GROUP = 256u;
const REGEX_SPARE_BYTES = 16u;

// The result is written into room for a little more than the text. If it proves longer, a second round has its size.
fn regex_replaced(text: Text, regex: Piece, position: i32, most_bytes: u32) -> RegexReplaced {
    let origin = min(text_skip(text, 0u, u32(position - 1)), text.size);
    var room = text.size + REGEX_SPARE_BYTES;
    for (var attempt = 0u; attempt < 2u; attempt++) {
        if (!heap_reserve(room)) { break; }
        let first = heap_cursor;
        var search = regex_search_at(origin);
        var size = 0u;
        var copied = 0u;
        var has_more = true;
        while (has_more && size <= most_bytes) {
            if (position == 1 || origin < text.size) { search = regex_find(text, regex, search); }
            has_more = search.found;
            // The text before the match comes first, as item 0.
            let items = select(0u, table_word(regex, REGEX_REPLACEMENT_ITEMS), has_more);
            for (var item = 0u; item <= items && size <= most_bytes; item++) {
                var word = REGEX_FIRST_GROUP;
                var range = vec2(copied, select(text.size, search.range.x, has_more));
                if (item > 0u) {
                    word = table_word(regex, table_word(regex, REGEX_REPLACEMENT) + item - 1u);
                    range = vec2(0u, 1u);
                    if (word >= REGEX_FIRST_GROUP) { range = regex_group(word - REGEX_FIRST_GROUP); }
                }
                size += max(range.x, range.y) - range.x;
                for (var at = range.x; at < range.y && size <= room; at++) {
                    heap_append(select(word, text_byte(text, at), word >= REGEX_FIRST_GROUP));
                }
            }
            // Groups that are empty add no bytes, so items count as steps to keep the work bounded.
            search.steps += items >> 3u;
            copied = search.range.y;
        }
        if (size > most_bytes || search.doubt != 0u) { return RegexReplaced(Piece(), size > most_bytes, search.doubt); }
        if (size <= room) { return RegexReplaced(heap_piece(first, heap_cursor), false, 0u); }
        room = size;
    }
    return RegexReplaced();
}
