// URLs as java.net.URI parses them, and the encoding of HTML forms.

// The first five parts are also the states of the parser.
const URL_PROTOCOL = 0u;
const URL_AUTHORITY = 1u;
const URL_PATH = 2u;
const URL_QUERY = 3u;
const URL_REF = 4u;
const URL_FILE = 5u;
const URL_HOST = 6u;
const URL_USERINFO = 7u;
const URL_NONE = 8u;
// The state within a URL such as mailto:ann, which has neither a path nor a query.
const URL_OPAQUE = 9u;

// Letters, digits and +-.
const URL_SCHEME_CHARACTERS = vec4(0u, 0x03FF6800u, 0x07FFFFFEu, 0x07FFFFFEu);
// Letters, digits and -_.!~*'();/?:@&=+$,[]
const URL_CHARACTERS = vec4(0u, 0xAFFFFFD2u, 0xAFFFFFFFu, 0x47FFFFFEu);
// Letters, digits and -_.*
const URL_FORM_CHARACTERS = vec4(0u, 0x03FF6400u, 0x87FFFFFEu, 0x07FFFFFEu);

const URL_HASH = 35u;
const URL_PERCENT = 37u;
const URL_PLUS = 43u;
const URL_DASH = 45u;
const URL_DOT = 46u;
const URL_SLASH = 47u;
const URL_COLON = 58u;
const URL_QUESTION_MARK = 63u;
const URL_AT_SIGN = 64u;
// What lies past the last byte.
const URL_END = 256u;

struct UrlPart {
    range: vec2<u32>,
    is_present: bool,
    is_invalid: bool,
    is_unusual: bool,
    // Whether the text is not valid UTF-8.
    is_malformed: bool,
}

fn url_byte(text: Text, at: u32) -> u32 {
    return select(URL_END, text_byte(text, at), at < text.size);
}

fn url_is_letter(byte: u32) -> bool {
    return (byte | 32u) - 97u < 26u;
}

// The value of a hexadecimal digit, or else 16.
fn url_digit(byte: u32) -> u32 {
    return select(select(16u, (byte | 32u) - 87u, (byte | 32u) - 97u < 6u), byte - 48u, byte - 48u < 10u);
}

// Beyond ASCII, a URL may have any character but controls and spaces.
fn url_forbids(code: u32) -> bool {
    return code <= 0xA0u || code == 0x1680u || code - 0x2000u <= 10u || (code | 1u) == 0x2029u || code == 0x202Fu
        || code == 0x205Fu || code == 0x3000u;
}

// Where the colon after the scheme is, or else 0. A colon that ends no valid scheme gives the size of the text.
fn url_scheme_end(text: Text) -> u32 {
    var is_scheme = true;
    for (var at = 0u; at < text.size; at++) {
        let byte = text_byte(text, at);
        if (byte == URL_COLON) { return select(text.size, at, is_scheme && at > 0u); }
        if (byte == URL_SLASH || byte == URL_QUESTION_MARK || byte == URL_HASH) { break; }
        is_scheme = is_scheme && ascii_set_has(URL_SCHEME_CHARACTERS, byte) && (at > 0u || url_is_letter(byte));
    }
    return 0u;
}

// The host within an authority that has no brackets. It is empty unless it is a host name or an IPv4 address, and
// the port fits an int.
fn url_host(text: Text, authority: vec2<u32>) -> vec2<u32> {
    var start = authority.x;
    for (var at = authority.y; at > authority.x; at--) {
        if (text_byte(text, at - 1u) == URL_AT_SIGN) { start = at; }
    }
    var labels = 0u;
    var last_begins_with_letter = false;
    var is_address = true;
    var number = 0u;
    var previous = URL_DOT;
    var end = start;
    for (; end < authority.y; end++) {
        let byte = text_byte(text, end);
        if (byte == URL_COLON) { break; }
        let is_digit = byte - 48u < 10u;
        if (is_digit || url_is_letter(byte)) {
            if (previous == URL_DOT) {
                labels++;
                last_begins_with_letter = !is_digit;
            }
        } else if (previous == URL_DOT || (byte != URL_DASH && (byte != URL_DOT || previous == URL_DASH))) {
            return vec2(0u);
        }
        number = select(0u, min(number * 10u + byte - 48u, 256u), is_digit);
        is_address = is_address && number < 256u && (is_digit || byte == URL_DOT);
        previous = byte;
    }
    var port = 0u;
    for (var at = end + 1u; at < authority.y; at++) {
        let digit = text_byte(text, at) - 48u;
        if (digit > 9u || port > (0x7FFFFFFFu - digit) / 10u) { return vec2(0u); }
        port = port * 10u + digit;
    }
    let is_name = previous != URL_DASH && (labels == 1u || last_begins_with_letter);
    return select(vec2(0u), vec2(start, end), is_name || (is_address && labels == 4u && previous != URL_DOT));
}

// Checks every character of a URL, and finds one of the parts from URL_PROTOCOL to URL_FILE.
fn url_scan(text: Text, wanted: u32) -> UrlPart {
    let colon = url_scheme_end(text);
    var part = UrlPart(vec2(0u, colon), wanted == URL_PROTOCOL && colon > 0u, false, false, false);
    var start = colon + u32(colon > 0u);
    var state = URL_PATH;
    if (url_byte(text, start) != URL_SLASH) {
        state = select(URL_PATH, URL_OPAQUE, colon > 0u);
    } else if (url_byte(text, start + 1u) == URL_SLASH) {
        state = URL_AUTHORITY;
        start += 2u;
    }
    part.is_invalid = state != URL_PATH && start >= text.size;
    var digits_due = 0u;
    var is_ascii = true;
    for (var at = start; at <= text.size && !part.is_invalid; at++) {
        let byte = url_byte(text, at);
        var next = state;
        if (digits_due > 0u) {
            part.is_invalid = url_digit(byte) == 16u;
            digits_due--;
        } else if (byte == URL_END) {
            next = URL_NONE;
        } else if (byte == URL_HASH && state != URL_REF) {
            next = URL_REF;
        } else if (byte == URL_QUESTION_MARK && state <= URL_PATH) {
            next = URL_QUERY;
        } else if (byte == URL_SLASH && state == URL_AUTHORITY) {
            next = URL_PATH;
        } else if (byte == URL_PERCENT) {
            digits_due = 2u;
        } else if (byte >= 0x80u) {
            is_ascii = false;
            if (byte >= 0xC0u) { part.is_invalid = url_forbids(text_code_point(text, at)); }
        } else {
            let is_bracket = byte == 91u || byte == 93u;
            if (is_bracket && state == URL_AUTHORITY) { return UrlPart(vec2(0u), false, false, true, false); }
            part.is_invalid = !ascii_set_has(URL_CHARACTERS, byte) || (is_bracket && state == URL_PATH);
        }
        if (next != state) {
            part.is_invalid = state == URL_OPAQUE && at == start;
            // A path follows every authority, though it may be empty.
            if ((wanted == URL_PATH || wanted == URL_FILE) && state <= URL_PATH) {
                part.range = vec2(select(start, at, state == URL_AUTHORITY), at);
                part.is_present = true;
            } else if (wanted == URL_FILE && state == URL_QUERY) {
                part.range.y = at;
            } else if (wanted == state) {
                part.range = vec2(start, at);
                part.is_present = state != URL_AUTHORITY || at > start;
            }
            start = at + u32(next != URL_PATH);
            state = next;
        }
    }
    if (!is_ascii) { part.is_malformed = !text_is_utf8(text); }
    return part;
}

fn url_part(text: Text, wanted: u32) -> UrlPart {
    let is_of_server = wanted == URL_HOST || wanted == URL_USERINFO;
    var part = url_scan(text, select(wanted, URL_AUTHORITY, is_of_server));
    if (is_of_server && part.is_present) {
        let host = url_host(text, part.range);
        part.is_present = host.y > host.x && (wanted == URL_HOST || host.x > part.range.x);
        part.range = select(vec2(part.range.x, host.x - 1u), host, wanted == URL_HOST);
    }
    return part;
}

fn url_encoded(text: Text, most_bytes: u32) -> MadeText {
    var size = 0u;
    for (var at = 0u; at < text.size; at++) {
        let byte = text_byte(text, at);
        size += select(3u, 1u, byte == 32u || ascii_set_has(URL_FORM_CHARACTERS, byte));
    }
    if (size > most_bytes) { return MadeText(Piece(), true); }
    if (!heap_reserve(size)) { return MadeText(); }
    let origin = heap_cursor;
    for (var at = 0u; at < text.size; at++) {
        let byte = text_byte(text, at);
        if (byte == 32u || ascii_set_has(URL_FORM_CHARACTERS, byte)) {
            heap_append(select(byte, URL_PLUS, byte == 32u));
        } else {
            let digits = vec2(byte >> 4u, byte & 15u);
            let written = digits + select(vec2(48u), vec2(55u), digits > vec2(9u));
            heap_append(URL_PERCENT);
            heap_append(written.x);
            heap_append(written.y);
        }
    }
    return MadeText(heap_piece(origin, heap_cursor), false);
}

struct UrlDecoded {
    piece: Piece,
    is_invalid: bool,
    is_unusual: bool,
}

fn url_decoded(text: Text) -> UrlDecoded {
    if (!heap_reserve(text.size)) { return UrlDecoded(); }
    let origin = heap_cursor;
    for (var at = 0u; at < text.size; at++) {
        var byte = text_byte(text, at);
        if (byte == URL_PERCENT) {
            let pair = vec2(url_byte(text, at + 1u), url_byte(text, at + 2u));
            let digits = vec2(url_digit(pair.x), url_digit(pair.y));
            if (max(digits.x, digits.y) == 16u) {
                // Older versions of Java also accept a sign, and the digits of other scripts.
                let may_begin = digits.x < 16u || pair.x == URL_PLUS || pair.x == URL_DASH || (pair.x & 0x80u) != 0u;
                let is_unusual = may_begin && (digits.y < 16u || (pair.y & 0x80u) != 0u);
                return UrlDecoded(Piece(), !is_unusual, is_unusual);
            }
            byte = digits.x * 16u + digits.y;
            at += 2u;
        } else if (byte == URL_PLUS) {
            byte = 32u;
        }
        heap_append(byte);
    }
    return UrlDecoded(heap_piece(origin, heap_cursor), false, false);
}
