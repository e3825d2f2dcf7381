// Finds values among the nodes of json.wgsl, and writes them as Jackson copies them. Asking an unusual node for a part
// gives an unusual node.

// In a table, a name is its size in UTF-8, and then a word for each byte.
fn json_key_is(key: Piece, table: Piece, name: u32) -> bool {
    if (key.y != table_word(table, name)) { return false; }
    for (var at = 0u; at < key.y; at++) {
        if (byte_at(key.x + at) != table_word(table, name + 1u + at)) { return false; }
    }
    return true;
}

fn json_name_end(table: Piece, name: u32) -> u32 {
    return name + 1u + table_word(table, name);
}

fn json_unless_null(node: u32) -> u32 {
    return select(node, JSON_ABSENT, json_value(node).kind == JSON_NULL);
}

// A member that is null is absent. One that occurs twice is unusual, since each function of Spark has its own rule.
fn json_member(node: u32, table: Piece, name: u32) -> u32 {
    let value = json_value(node);
    if (value.kind != JSON_OBJECT) { return select(JSON_ABSENT, node, node == JSON_UNUSUAL); }
    var found = JSON_ABSENT;
    for (var member = node + JSON_NODE_WORDS; member < value.link; member = json_after(member)) {
        if (json_key_is(json_value(member).key, table, name)) {
            found = select(JSON_UNUSUAL, member, found == JSON_ABSENT);
        }
    }
    return json_unless_null(found);
}

fn json_element(node: u32, index: u32) -> u32 {
    let value = json_value(node);
    if (value.kind != JSON_ARRAY) { return select(JSON_ABSENT, node, node == JSON_UNUSUAL); }
    var element = node + JSON_NODE_WORDS;
    for (var skipped = 0u; skipped < index && element < value.link; skipped++) {
        element = json_after(element);
    }
    return select(JSON_ABSENT, element, element < value.link);
}

fn json_size(node: u32) -> u32 {
    let end = json_after(node);
    var size = 0u;
    for (var element = node + JSON_NODE_WORDS; element < end; element = json_after(element)) {
        size++;
    }
    return size;
}

const JSON_INDEX_STEP = 0xFFFFFFFFu;

// Each step of a path is a name, or JSON_INDEX_STEP and an index.
fn json_follow(start: u32, path: Piece) -> u32 {
    var node = start;
    var at = 0u;
    while (at * 4u < path.y) {
        if (table_word(path, at) == JSON_INDEX_STEP) {
            node = json_element(node, table_word(path, at + 1u));
            at += 2u;
        } else {
            node = json_member(node, path, at);
            at = json_name_end(path, at);
        }
    }
    return node;
}

// Whether a fraction is written as Java writes the nearest double. Doubles tell apart all numbers of 15 digits.
fn json_is_plain(number: Piece) -> bool {
    let start = number.x + u32(byte_at(number.x) == MINUS);
    let end = number.x + number.y;
    var point = start;
    var leading_zeros = 0u;
    var seen = 0u;
    var byte = 0u;
    for (var at = start; at < end; at++) {
        byte = byte_at(at);
        if (byte == POINT) {
            point = at;
            continue;
        }
        if (byte - DIGIT_ZERO > 9u) { return false; }
        seen |= byte - DIGIT_ZERO;
        leading_zeros += u32(seen == 0u);
    }
    let has_spare_zero = byte == DIGIT_ZERO && end - point > 2u;
    return end - start <= 16u && point - start <= 7u && leading_zeros <= 3u && !has_spare_zero;
}

// More marks: Jackson's copy of the value is not known, and from which bit up they hold the size of a number's copy.
// The address of that is the number's link.
const JSON_IS_UNCERTAIN = 64u;
const JSON_COPY_SHIFT = 7u;

// The characters of a string, or Jackson's copy of any other value, once the document has been through `json_respell`.
fn json_text(value: JsonValue) -> Piece {
    let is_number = value.kind == JSON_INTEGER || value.kind == JSON_FRACTION;
    return select(value.text, Piece(value.link, value.marks >> JSON_COPY_SHIFT), is_number);
}

// Whether the text of a value, or its absence, is certain.
fn json_is_certain(value: JsonValue) -> bool {
    return (value.marks & JSON_IS_UNCERTAIN) == 0u && value.kind != JSON_UNUSUAL && value.kind != JSON_MALFORMED;
}

fn json_is_minus_zero(number: Piece) -> bool {
    return number.y == 2u && byte_at(number.x) == MINUS && byte_at(number.x + 1u) == DIGIT_ZERO;
}

// Jackson copies a fraction by way of a double, and an integer by way of its value. Empty if that is not certain.
fn json_number_copy(value: JsonValue, shortest: bool) -> Piece {
    if (value.kind == JSON_INTEGER) {
        return select(value.text, Piece(value.text.x + 1u, 1u), json_is_minus_zero(value.text));
    }
    if (json_is_plain(value.text)) { return value.text; }
    let number = parse_floating(piece_as_text(value.text), vec2(0u, value.text.y), true);
    let written = floating_text(number.bits, true, shortest);
    return select(Piece(), written.piece, number.known && written.known && double_is_finite(number.bits));
}

// Puts a document as Jackson copies it, and makes the text of each object and array its part of that copy.
fn json_put_document(root: u32) {
    let origin = heap_piece(heap_cursor, heap_cursor).x;
    var node = root;
    var container = JSON_ABSENT;
    var last_uncertain = JSON_ABSENT;
    while (node == root || container != JSON_ABSENT) {
        var open = json_value(container);
        if (node == open.link) {
            json_put(select(JSON_CLOSE_BRACKET, JSON_CLOSE_BRACE, open.kind == JSON_OBJECT));
            let outer = open.text.y;
            open.text.y = origin + json_put_bytes - open.text.x;
            open.marks |= select(0u, JSON_IS_UNCERTAIN, last_uncertain > container);
            json_store(container, open);
            container = outer;
            continue;
        }
        var value = json_value(node);
        if (node != root && node != container + JSON_NODE_WORDS) { json_put(JSON_COMMA); }
        if (open.kind == JSON_OBJECT) {
            json_put_string(piece_as_text(value.key), true);
            json_put(JSON_COLON);
        }
        if (json_is_container(value.kind)) {
            // Until the value ends, its size stands in for a stack.
            value.text = Piece(origin + json_put_bytes, container);
            json_store(node, value);
            container = node;
            json_put(select(JSON_OPEN_BRACKET, JSON_OPEN_BRACE, value.kind == JSON_OBJECT));
        } else if (value.kind == JSON_STRING) {
            json_put_string(piece_as_text(value.text), true);
        } else {
            json_put_piece(json_text(value));
            last_uncertain = select(node, last_uncertain, json_is_certain(value));
        }
        node += JSON_NODE_WORDS;
    }
}

// Makes Jackson's copy of each value of a document. Doing so for all of them keeps this code out of each path.
fn json_respell(root: u32, shortest: bool) -> u32 {
    let document = json_value(root);
    var is_loose = (document.marks & JSON_IS_LOOSE) != 0u;
    for (var node = root; node < document.link; node += JSON_NODE_WORDS) {
        var value = json_value(node);
        if (value.kind != JSON_INTEGER && value.kind != JSON_FRACTION) { continue; }
        let copy = json_number_copy(value, shortest);
        is_loose = is_loose || any(copy != value.text);
        value.link = copy.x;
        value.marks = value.kind | select(copy.y << JSON_COPY_SHIFT, JSON_IS_UNCERTAIN, copy.y == 0u);
        json_store(node, value);
    }
    json_begin();
    while (is_loose) {
        json_put_document(root);
        is_loose = json_repeats();
    }
    // Without room for the copy, the texts that were measured lie nowhere.
    return select(root, JSON_ABSENT, !json_is_measuring && json_put_bytes == 0u);
}

// Puts part of Jackson's copy of a document, with characters in place of the escapes of surrogate pairs.
fn json_put_without_pairs(copy: Piece) {
    var is_escaped = false;
    for (var at = copy.x; at < copy.x + copy.y; at++) {
        let byte = byte_at(at);
        is_escaped = byte == JSON_BACKSLASH && !is_escaped;
        if (is_escaped) {
            let escape = json_escape(at);
            if (escape.y == 12u) {
                json_put_bytes += 4u;
                if (!json_is_measuring) { heap_append_code_point(escape.x); }
                is_escaped = false;
                at += 11u;
                continue;
            }
        }
        json_put(byte);
    }
}

struct JsonMatches {
    piece: Piece,
    count: u32,
    certain: bool,
}

// What a path finds in each element of an array. Unless the array `was_indexed` out of another, Spark leaves the
// brackets off a single match, and does not escape surrogates.
fn json_matches(node: u32, path: Piece, was_indexed: bool) -> JsonMatches {
    let value = json_value(node);
    if (value.kind != JSON_ARRAY) { return JsonMatches(Piece(), 0u, node != JSON_UNUSUAL); }
    var count = 0u;
    json_begin();
    loop {
        count = 0u;
        json_put(JSON_OPEN_BRACKET);
        for (var element = node + JSON_NODE_WORDS; element < value.link; element = json_after(element)) {
            let found = json_value(json_follow(element, path));
            if (!json_is_certain(found)) { return JsonMatches(Piece(), 0u, false); }
            if (found.kind == JSON_ABSENT) { continue; }
            if (count > 0u) { json_put(JSON_COMMA); }
            if (found.kind == JSON_STRING) {
                json_put_string(piece_as_text(found.text), was_indexed);
            } else if (was_indexed) {
                json_put_piece(json_text(found));
            } else {
                json_put_without_pairs(json_text(found));
            }
            count++;
        }
        json_put(JSON_CLOSE_BRACKET);
        if (!json_repeats()) { break; }
    }
    let list = json_written();
    let single = Piece(list.x + 1u, max(list.y, 2u) - 2u);
    return JsonMatches(select(list, single, count == 1u && !was_indexed), count, true);
}
