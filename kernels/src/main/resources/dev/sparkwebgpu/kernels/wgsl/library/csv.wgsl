// Splits a CSV record, and converts its fields by a table that CsvReader makes. The values go to the heap, so each kind of
// conversion has one call site however many fields there are.

// A record is known by the word address at which its values end. Spark's parser must read this one.
const CSV_UNUSUAL = 0u;
// A value is a state and four words.
const CSV_VALUE_WORDS = 5u;
const CSV_NULL = 0u;
const CSV_PRESENT = 1u;
// A timestamp that is in UTC, because its text has an offset.
const CSV_IN_UTC = 2u;
const CSV_NOT_ORDINARY = 3u;

// The table has these words, and then for each field its kind, the number of its value, and five words about its type.
const CSV_HEADER_WORDS = 7u;
const CSV_FIELD_WORDS = 7u;
struct CsvDialect { separator: u32, quote: u32, escape: u32, trims_start: bool, trims_end: bool, fields: u32, values: u32 }

const CSV_SKIPPED = 0u;
const CSV_STRING = 1u;
const CSV_BOOLEAN = 2u;
const CSV_INTEGER = 3u;
const CSV_FLOATING = 4u;
const CSV_DECIMAL = 5u;
const CSV_DATE = 6u;
const CSV_TIMESTAMP = 7u;
const CSV_PATTERN = 8u;

// What a time is read as. They also choose among the patterns.
const CSV_AS_DATE = 0u;
const CSV_AS_INSTANT = 1u;

struct CsvValue { state: u32, words: vec4<u32> }

struct CsvToken {
    text: Piece,
    // The address of the separator after it, or the end of the record.
    end: u32,
    is_quoted: bool,
    has_escapes: bool,
    is_ordinary: bool,
}

fn csv_is_blank(byte: u32, dialect: CsvDialect) -> bool {
    return byte <= SPACE && byte != dialect.separator && byte != dialect.quote;
}

fn csv_byte(at: u32, end: u32) -> u32 {
    if (at >= end) { return END_OF_TEXT; }
    return byte_at(at);
}

// A quoted field must end at a separator, and may escape only the quote and the escape.
fn csv_token(start: u32, end: u32, dialect: CsvDialect) -> CsvToken {
    var first = start;
    while (dialect.trims_start && csv_is_blank(csv_byte(first, end), dialect)) { first++; }
    var at = first;
    if (csv_byte(first, end) != dialect.quote) {
        var last = first;
        for (; at < end; at++) {
            let byte = byte_at(at);
            if (byte == dialect.separator) { break; }
            last = select(at + 1u, last, dialect.trims_end && byte <= SPACE);
        }
        return CsvToken(Piece(first, last - first), at, false, false, true);
    }
    var has_escapes = false;
    for (at = first + 1u; at < end; at++) {
        let byte = byte_at(at);
        if (byte != dialect.quote && byte != dialect.escape) { continue; }
        let next = csv_byte(at + 1u, end);
        if (byte != dialect.escape || (next != dialect.quote && next != dialect.escape)) {
            let closes = byte == dialect.quote && (next == dialect.separator || next == END_OF_TEXT);
            return CsvToken(Piece(first + 1u, at - first - 1u), at + 1u, true, has_escapes, closes);
        }
        has_escapes = true;
        at++;
    }
    return CsvToken(Piece(), end, true, false, false);
}

// To skip a quoted field, Spark's parser looks for a quote that follows no escape. So it passes a closing quote that does,
// and then swallows further fields if the next such quote is before a separator.
fn csv_may_be_overrun(closing: u32, end: u32, dialect: CsvDialect) -> bool {
    for (var at = closing; at < end; at++) {
        if (byte_at(at) == dialect.quote && byte_at(at - 1u) != dialect.escape) {
            let next = csv_byte(at + 1u, end);
            return at > closing && (next == dialect.separator || next == END_OF_TEXT);
        }
    }
    return false;
}

fn csv_unescaped(text: Piece, escape: u32) -> Piece {
    if (!heap_reserve(text.y)) { return Piece(); }
    let start = heap_cursor;
    for (var at = 0u; at < text.y; at++) {
        at += u32(byte_at(text.x + at) == escape);
        heap_append(byte_at(text.x + at));
    }
    return heap_piece(start, heap_cursor);
}

fn csv_if(is_ordinary: bool, state: u32, number: i64) -> CsvValue {
    return CsvValue(select(CSV_NOT_ORDINARY, state, is_ordinary), vec4(i64_words(number), 0u, 0u));
}

fn csv_time(time: TimeFromText, read_as: u32) -> CsvValue {
    let is_ordinary = time.valid && !time.unusual && (!time.has_offset || read_as == CSV_AS_INSTANT);
    if (read_as == CSV_AS_DATE) {
        return csv_if(is_ordinary, CSV_PRESENT, i64_floor_divide(time.reading, MICROS_PER_DAY));
    }
    return csv_if(is_ordinary, select(CSV_PRESENT, CSV_IN_UTC, time.has_offset), time.reading - select(0li, time.offset, time.has_offset));
}

// `used` has a bit for each kind in the table, which lets the driver drop the code for the others.
fn csv_wants(kind: u32, used: u32, wanted: u32) -> bool {
    return (used & (1u << wanted)) != 0u && kind == wanted;
}

// The ordinary spellings are those that Spark's parser reads as a cast does.
fn csv_converted(piece: Piece, table: Piece, entry: u32, patterns: array<Piece, 3>, used: u32) -> CsvValue {
    let kind = table_word(table, entry);
    let detail = table_word(table, entry + 2u);
    let text = piece_as_text(piece);
    if (kind == CSV_STRING) { return CsvValue(CSV_PRESENT, vec4(piece, 0u, 0u)); }
    if (csv_wants(kind, used, CSV_PATTERN)) {
        let steps = select(select(patterns[2], patterns[1], detail == CSV_AS_INSTANT), patterns[0], detail == CSV_AS_DATE);
        return csv_time(time_by_steps(text, steps), detail);
    }
    if (csv_wants(kind, used, CSV_TIMESTAMP)) {
        let time = parse_timestamp(text);
        return csv_time(TimeFromText(time.micros, time.offset_micros, time.has_offset, time.valid, time.unusual), detail);
    }
    let first = text_peek(text, vec2(0u, piece.y));
    let ends_in_digit = text_peek(text, vec2(piece.y - 1u, piece.y)) - DIGIT_ZERO <= 9u;
    let is_bare = first > SPACE && first < 0x7Fu && ends_in_digit;
    if (csv_wants(kind, used, CSV_BOOLEAN)) {
        let word = word_in_lower_case(text_as_word(text, vec2(0u, piece.y)));
        // true, false
        return csv_if(word == 0x65757274lu || word == 0x65736C6166lu, CSV_PRESENT, select(0li, 1li, piece.y == 4u));
    }
    if (csv_wants(kind, used, CSV_INTEGER)) {
        let parsed = parse_integer(text, false);
        let above = parsed.value >> (detail - 1u);
        return csv_if(is_bare && parsed.valid && (above == 0li || above == -1li), CSV_PRESENT, parsed.value);
    }
    if (csv_wants(kind, used, CSV_FLOATING)) {
        // NaN
        if (text_as_word(text, vec2(0u, piece.y)) == 0x4E614Elu) {
            return csv_if(true, CSV_PRESENT, select(0x7FC00000li, 0x7FF8000000000000li, detail == 64u));
        }
        let parsed = parse_floating(text, text_trim(text, BLANKS, true, false), detail == 64u);
        return csv_if(ends_in_digit && parsed.valid && parsed.known && parsed.end == piece.y, CSV_PRESENT, bitcast<i64>(parsed.bits));
    }
    if (csv_wants(kind, used, CSV_DECIMAL)) {
        let parsed = parse_decimal(text, i32(detail));
        let bound = big_of_words(
            table_word(table, entry + 3u), table_word(table, entry + 4u),
            table_word(table, entry + 5u), table_word(table, entry + 6u));
        let fits = is_bare && parsed.valid && big_less(big_abs(parsed.unscaled), bound);
        let words = vec4(u64_words(parsed.unscaled.x), u64_words(parsed.unscaled.y));
        return CsvValue(select(CSV_NOT_ORDINARY, CSV_PRESENT, fits), words);
    }
    if (csv_wants(kind, used, CSV_DATE) && piece.y == 10u) {
        let parsed = parse_date(text);
        let is_iso = is_bare && first - DIGIT_ZERO <= 9u && text_byte(text, 4u) == MINUS && text_byte(text, 7u) == MINUS;
        return csv_if(is_iso && parsed.valid && text_byte(text, 8u) - DIGIT_ZERO <= 9u, CSV_PRESENT, i64_of_i32(parsed.days));
    }
    return csv_if(false, CSV_NULL, 0li);
}

// Spark's parser has rules of its own for a blank record, NUL, line ends, U+FEFF and U+FFFF.
fn csv_has_ordinary_characters(text: Text) -> bool {
    var highest = 0u;
    var recent = 0u;
    for (var at = 0u; at < text.size; at++) {
        let byte = text_byte(text, at);
        recent = ((recent << 8u) | byte) & 0xFFFFFFu;
        if (byte == 0u || byte == 10u || byte == 13u || (recent | 0x400u) == 0xEFBFBFu) { return false; }
        highest = max(highest, byte);
    }
    if (highest >= 0x80u) { return text_is_utf8(text); }
    return highest > SPACE;
}

fn csv_record(text: Text, table: Piece, null_value: Piece, patterns: array<Piece, 3>, used: u32) -> u32 {
    let dialect = CsvDialect(
        table_word(table, 0u), table_word(table, 1u), table_word(table, 2u), table_word(table, 3u) != 0u,
        table_word(table, 4u) != 0u, table_word(table, 5u), table_word(table, 6u));
    if (!csv_has_ordinary_characters(text)) { return CSV_UNUSUAL; }
    let copied = select(text.size, 0u, text.size == text.p0.y);
    if (!heap_reserve(dialect.values * CSV_VALUE_WORDS * 4u + copied)) { return CSV_UNUSUAL; }
    heap_cursor += dialect.values * CSV_VALUE_WORDS * 4u;
    let record = heap_cursor >> 2u;
    heap_append_text(text, 0u, copied);
    var at = select(heap_piece(heap_cursor - copied, heap_cursor).x, text.p0.x, copied == 0u);
    let end = at + text.size;
    for (var field = 0u; field < dialect.fields; field++) {
        let token = csv_token(at, end, dialect);
        if (!token.is_ordinary || (token.end == end) != (field + 1u == dialect.fields)) { return CSV_UNUSUAL; }
        at = token.end + 1u;
        let entry = CSV_HEADER_WORDS + field * CSV_FIELD_WORDS;
        if (table_word(table, entry) == CSV_SKIPPED) {
            if (token.is_quoted) {
                if (csv_may_be_overrun(token.end - 1u, end, dialect)) { return CSV_UNUSUAL; }
            }
            continue;
        }
        var piece = token.text;
        if (token.has_escapes) { piece = csv_unescaped(piece, dialect.escape); }
        var value = CsvValue(CSV_NULL, vec4(0u));
        if ((token.is_quoted || piece.y > 0u) && !text_equals(piece_as_text(piece), piece_as_text(null_value))) {
            value = csv_converted(piece, table, entry, patterns, used);
        }
        if (value.state == CSV_NOT_ORDINARY) { return CSV_UNUSUAL; }
        let address = record - (table_word(table, entry + 1u) + 1u) * CSV_VALUE_WORDS;
        scratch[address] = value.state;
        for (var word = 0u; word < 4u; word++) {
            scratch[address + 1u + word] = value.words[word];
        }
    }
    return record;
}

fn csv_value(record: i32, number: i32) -> CsvValue {
    if (u32(record) == CSV_UNUSUAL) { return CsvValue(CSV_NULL, vec4(0u)); }
    let at = u32(record) - u32(number + 1) * CSV_VALUE_WORDS;
    return CsvValue(scratch[at], vec4(scratch[at + 1u], scratch[at + 2u], scratch[at + 3u], scratch[at + 4u]));
}
