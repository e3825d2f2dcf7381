// Scans a JSON document into an index on the heap, with one node for each value in the document's order. Whatever is
// asked of the document afterwards follows the nodes and does not read the text again.

// A node is known by the word address at which it ends, which leaves the first numbers free for these three.
const JSON_ABSENT = 0u;
// Jackson rejects the document, or it is not an object or an array.
const JSON_MALFORMED = 1u;
// Jackson may accept or reject the document, depending on its options, its limits and its version.
const JSON_UNUSUAL = 2u;
const JSON_NODE_WORDS = 5u;

// The kinds of value go on from those three.
const JSON_OBJECT = 3u;
const JSON_ARRAY = 4u;
const JSON_STRING = 5u;
const JSON_INTEGER = 6u;
const JSON_FRACTION = 7u;
const JSON_TRUE = 8u;
const JSON_FALSE = 9u;
const JSON_NULL = 10u;

// Marks hold a kind, and these bits. Only the root has them, and they are about the whole document.
const JSON_KIND_BITS = 15u;
// A string has a control character with no escape.
const JSON_HAS_CONTROL = 16u;
// Jackson may copy the document with other blanks or escapes.
const JSON_IS_LOOSE = 32u;

// These are all within Jackson's own limits.
const JSON_LONGEST_KEY = 0x7FFFu;
const JSON_LONGEST_NUMBER = 400u;
const JSON_MOST_DEPTH = 400u;

const JSON_QUOTE = 0x22u;
const JSON_APOSTROPHE = 0x27u;
const JSON_COMMA = 0x2Cu;
const JSON_COLON = 0x3Au;
const JSON_BACKSLASH = 0x5Cu;
const JSON_OPEN_BRACKET = 0x5Bu;
const JSON_CLOSE_BRACKET = 0x5Du;
const JSON_OPEN_BRACE = 0x7Bu;
const JSON_CLOSE_BRACE = 0x7Du;
const JSON_LETTER_U = 0x75u;
const JSON_NO_CHARACTER = 0xFFFFFFFFu;

struct JsonValue {
    kind: u32,
    marks: u32,
    // For a string, its characters with no quotes and no escapes.
    text: Piece,
    // The characters of a member's name.
    key: Piece,
    // For an object or an array, the node after its contents. While it is being scanned, the one that contains it.
    link: u32,
}

fn json_value(node: u32) -> JsonValue {
    if (node < JSON_NODE_WORDS) { return JsonValue(node, node, Piece(), Piece(), 0u); }
    let marks = scratch[node - 2u] >> 16u;
    let text = Piece(scratch[node - 5u], scratch[node - 4u]);
    let key = Piece(scratch[node - 3u], scratch[node - 2u] & 0xFFFFu);
    return JsonValue(marks & JSON_KIND_BITS, marks, text, key, scratch[node - 1u]);
}

fn json_store(node: u32, value: JsonValue) {
    scratch[node - 5u] = value.text.x;
    scratch[node - 4u] = value.text.y;
    scratch[node - 3u] = value.key.x;
    scratch[node - 2u] = value.key.y | (value.marks << 16u);
    scratch[node - 1u] = value.link;
}

fn json_is_container(kind: u32) -> bool {
    return kind == JSON_OBJECT || kind == JSON_ARRAY;
}

// The node after a value and all that it contains.
fn json_after(node: u32) -> u32 {
    let value = json_value(node);
    return select(node + JSON_NODE_WORDS, value.link, json_is_container(value.kind));
}

// The number after a backslash and a `u`.
fn json_code_unit(at: u32) -> u32 {
    var unit = 0u;
    for (var index = 2u; index < 6u; index++) {
        let byte = byte_at(at + index);
        let letter = (byte | 0x20u) - 0x61u;
        if (byte - DIGIT_ZERO > 9u && letter > 5u) { return JSON_NO_CHARACTER; }
        unit = unit * 16u + select(byte - DIGIT_ZERO, letter + 10u, letter <= 5u);
    }
    return unit;
}

// The code point of the escape that begins at an address, and its size. Half of a surrogate pair is no character.
fn json_escape(at: u32) -> vec2<u32> {
    let letter = byte_at(at + 1u);
    var code = JSON_NO_CHARACTER;
    switch (letter) {
        case 0x22u, 0x2Fu, 0x5Cu: { code = letter; }
        case 0x62u: { code = 8u; }
        case 0x74u: { code = 9u; }
        case 0x6Eu: { code = 10u; }
        case 0x66u: { code = 12u; }
        case 0x72u: { code = 13u; }
        default: {}
    }
    if (letter != JSON_LETTER_U) { return vec2(code, 2u); }
    let first = json_code_unit(at);
    if (first - 0xD800u >= 0x800u) { return vec2(first, 6u); }
    let low = json_code_unit(at + 6u) - 0xDC00u;
    let is_pair = first < 0xDC00u && low < 0x400u && byte_at(at + 6u) == JSON_BACKSLASH
        && byte_at(at + 7u) == JSON_LETTER_U;
    return vec2(select(JSON_NO_CHARACTER, 0x10000u + ((first - 0xD800u) << 10u) + low, is_pair), 12u);
}

struct JsonToken {
    marks: u32,
    end: u32,
}

// With `unescapes`, the string's characters are also appended to the heap.
fn json_scan_string(start: u32, end: u32, unescapes: bool) -> JsonToken {
    var marks = JSON_STRING;
    for (var at = start + 1u; at < end; at++) {
        let byte = byte_at(at);
        if (byte == JSON_QUOTE) { return JsonToken(marks, at + 1u); }
        if (byte < SPACE) { marks |= JSON_HAS_CONTROL; }
        if (byte == JSON_BACKSLASH) {
            let escape = json_escape(at);
            if (escape.x == JSON_NO_CHARACTER || escape.y > end - at) { return JsonToken(JSON_UNUSUAL, at); }
            heap_append_code_point(escape.x);
            at += escape.y - 1u;
        } else if (unescapes) {
            heap_append(byte);
        }
    }
    return JsonToken(JSON_MALFORMED, end);
}

fn json_scan_number(start: u32, end: u32) -> JsonToken {
    let first = start + u32(byte_at(start) == MINUS);
    // The whole part is 0, the fraction 1 and the exponent 2.
    var part = 0u;
    var digits = 0u;
    var previous = 0u;
    var at = first;
    for (; at < end; at++) {
        let byte = byte_at(at);
        if (byte - DIGIT_ZERO <= 9u) {
            if (at == first + 1u && previous == DIGIT_ZERO) { return JsonToken(JSON_MALFORMED, at); }
            digits++;
        } else if (digits > 0u && ((byte == POINT && part == 0u) || ((byte | 0x20u) == 0x65u && part < 2u))) {
            part = select(2u, 1u, byte == POINT);
            digits = 0u;
        } else if (!is_sign(byte) || (previous | 0x20u) != 0x65u) {
            break;
        }
        previous = byte;
    }
    let kind = select(select(JSON_FRACTION, JSON_INTEGER, part == 0u), JSON_UNUSUAL, at - start > JSON_LONGEST_NUMBER);
    return JsonToken(select(kind, JSON_MALFORMED, digits == 0u), at);
}

// Scans the value that begins with `first`, or only the opening bracket of an object or an array.
fn json_scan_token(first: u32, start: u32, end: u32, unescapes: bool) -> JsonToken {
    if (first == JSON_QUOTE) { return json_scan_string(start, end, unescapes); }
    if (first == MINUS || first - DIGIT_ZERO <= 9u) { return json_scan_number(start, end); }
    if (first == JSON_OPEN_BRACE) { return JsonToken(JSON_OBJECT, start + 1u); }
    if (first == JSON_OPEN_BRACKET) { return JsonToken(JSON_ARRAY, start + 1u); }
    // The last four letters of "false", "true" or "null", lowest first.
    let after = start + select(4u, 5u, first == 0x66u);
    var letters = 0u;
    for (var at = after - 4u; at < min(after, end); at++) {
        letters = (letters >> 8u) | (byte_at(at) << 24u);
    }
    var kind = select(JSON_MALFORMED, JSON_UNUSUAL, first == JSON_APOSTROPHE);
    if (first == 0x66u && letters == 0x65736C61u) { kind = JSON_FALSE; }
    if (letters == 0x65757274u && first == 0x74u) { kind = JSON_TRUE; }
    if (letters == 0x6C6C756Eu && first == 0x6Eu) { kind = JSON_NULL; }
    return JsonToken(kind, after);
}

// What the grammar allows next.
const JSON_MAY_BE_VALUE = 1u;
const JSON_MAY_BE_KEY = 2u;
const JSON_MAY_BE_COLON = 4u;
const JSON_MAY_BE_COMMA = 8u;
const JSON_MAY_CLOSE = 16u;

// Indexes the first value of a piece of valid UTF-8, and returns its node. Like Jackson, this does not look at what
// follows the value. A blank document is absent. `root` is the first node of a room that is large enough. If the
// document `has_escapes`, the heap's cursor must be at as much room as the document takes.
fn json_index(document: Piece, root: u32, has_escapes: bool, root_marks: u32) -> u32 {
    let end = document.x + document.y;
    var at = document.x;
    var next = root;
    var container = JSON_ABSENT;
    var in_object = false;
    var depth = 0u;
    var allowed = JSON_MAY_BE_VALUE;
    var key = Piece();
    var all_marks = root_marks;
    var is_blank = true;
    while (at < end) {
        let start = at;
        let byte = byte_at(at);
        at++;
        if (byte == SPACE || byte == 9u || byte == 10u || byte == 13u) {
            all_marks |= select(JSON_IS_LOOSE, 0u, is_blank);
            continue;
        }
        is_blank = false;
        if (byte == JSON_COMMA || byte == JSON_COLON) {
            if ((allowed & select(JSON_MAY_BE_COLON, JSON_MAY_BE_COMMA, byte == JSON_COMMA)) == 0u) { break; }
            allowed = select(JSON_MAY_BE_VALUE, JSON_MAY_BE_KEY, in_object && byte == JSON_COMMA);
        } else if (byte == select(JSON_CLOSE_BRACKET, JSON_CLOSE_BRACE, in_object)) {
            if ((allowed & JSON_MAY_CLOSE) == 0u) { break; }
            var closed = json_value(container);
            let outer = closed.link;
            closed.text.y = at - closed.text.x;
            closed.link = next;
            closed.marks |= select(0u, all_marks & ~JSON_KIND_BITS, container == root);
            json_store(container, closed);
            if (container == root) { return root; }
            container = outer;
            in_object = json_value(outer).kind == JSON_OBJECT;
            depth--;
            allowed = JSON_MAY_BE_COMMA | JSON_MAY_CLOSE;
        } else {
            if ((allowed & (JSON_MAY_BE_VALUE | JSON_MAY_BE_KEY)) == 0u) { break; }
            let unescaped = heap_cursor;
            let token = json_scan_token(byte, start, end, has_escapes);
            let kind = token.marks & JSON_KIND_BITS;
            if (kind == JSON_MALFORMED || kind == JSON_UNUSUAL) { return kind; }
            at = token.end;
            all_marks |= token.marks;
            var text = Piece(start, at - start);
            if (kind == JSON_STRING) {
                text = select(Piece(start + 1u, text.y - 2u), heap_piece(unescaped, heap_cursor), has_escapes);
            }
            if ((allowed & JSON_MAY_BE_KEY) != 0u) {
                if (kind != JSON_STRING) { break; }
                if (text.y > JSON_LONGEST_KEY) { return JSON_UNUSUAL; }
                key = text;
                allowed = JSON_MAY_BE_COLON;
                continue;
            }
            json_store(next, JsonValue(kind, kind, text, key, container));
            allowed = JSON_MAY_BE_COMMA | JSON_MAY_CLOSE;
            if (json_is_container(kind)) {
                container = next;
                in_object = kind == JSON_OBJECT;
                depth++;
                allowed = select(JSON_MAY_BE_VALUE, JSON_MAY_BE_KEY, in_object) | JSON_MAY_CLOSE;
            }
            next += JSON_NODE_WORDS;
            if (depth == 0u) { break; }
            if (depth > JSON_MOST_DEPTH) { return JSON_UNUSUAL; }
        }
    }
    return select(JSON_MALFORMED, JSON_ABSENT, is_blank);
}

// Makes room for the index of a document, and fills it. Nodes hold addresses, so a text of several pieces is copied.
fn json_scan(text: Text) -> u32 {
    var most_values = 1u;
    var highest = 0u;
    var lowest = SPACE;
    var has_escapes = false;
    for (var at = 0u; at < text.size; at++) {
        let byte = text_byte(text, at);
        most_values += u32(byte == JSON_COMMA || byte == JSON_OPEN_BRACE || byte == JSON_OPEN_BRACKET);
        highest = max(highest, byte);
        lowest = min(lowest, byte);
        has_escapes = has_escapes || byte == JSON_BACKSLASH;
    }
    if (highest >= 0x80u) {
        if (!text_is_utf8(text)) { return JSON_UNUSUAL; }
    }
    let copied = select(text.size, 0u, text.size == text.p0.y);
    let index_bytes = most_values * JSON_NODE_WORDS * 4u;
    if (!heap_reserve(index_bytes + copied + select(0u, text.size, has_escapes))) { return JSON_ABSENT; }
    let root = (heap_cursor >> 2u) + JSON_NODE_WORDS;
    heap_cursor += index_bytes;
    heap_append_text(text, 0u, copied);
    let document = select(heap_piece(heap_cursor - copied, heap_cursor), Piece(text.p0.x, text.size), copied == 0u);
    let is_loose = has_escapes || lowest < SPACE || highest >= 0xF0u;
    return json_index(document, root, has_escapes, select(0u, JSON_IS_LOOSE, is_loose));
}
