// Checks the nodes of json.wgsl against a schema, so that each of its fields can then be converted without a doubt.

// A type in a schema's table begins with one of these. JsonSchema writes the table.
const JSON_TYPE_BOOLEAN = 0u;
// The number of bits follows.
const JSON_TYPE_INTEGER = 1u;
const JSON_TYPE_FLOAT = 2u;
const JSON_TYPE_DOUBLE = 3u;
// The scale follows, and then four words of the least magnitude that does not fit.
const JSON_TYPE_DECIMAL = 4u;
const JSON_TYPE_STRING = 5u;
const JSON_TYPE_DATE = 6u;
const JSON_TYPE_TIMESTAMP = 7u;
const JSON_TYPE_TIMESTAMP_NTZ = 8u;
// The type of the elements follows.
const JSON_TYPE_ARRAY = 9u;
// For each field, its size in words, its name and its type follow. A size of 0 ends them.
const JSON_TYPE_STRUCT = 10u;

const JSON_MOST_SCHEMA_DEPTH = 8u;
// Each element of an array is computed by an invocation of its own, which scans the document again. This bounds the
// bytes that they scan together.
const JSON_MOST_RESCANNED_BYTES = 0x100000u;

struct JsonTime {
    days: i32,
    // Since midnight, less the offset if there is one.
    seconds: i32,
    micros: u32,
    has_time: bool,
    has_offset: bool,
    valid: bool,
}

// Reads the usual form of ISO 8601: a date, perhaps a time to the second, perhaps a fraction, and perhaps an offset.
fn json_time(node: u32) -> JsonTime {
    let value = json_value(node);
    let text = value.text;
    var valid = value.kind == JSON_STRING && (text.y == 10u || (text.y >= 19u && text.y <= 35u));
    var date = 0u;
    var time = 0u;
    var at = 0u;
    for (; valid && at < min(text.y, 19u); at++) {
        let byte = byte_at(text.x + at);
        if (at == 4u || at == 7u) {
            valid = byte == MINUS;
        } else if (at == 10u) {
            valid = byte == CAPITAL_T || byte == SPACE;
        } else if (at == 13u || at == 16u) {
            valid = byte == JSON_COLON;
        } else {
            valid = byte - DIGIT_ZERO <= 9u;
            if (at < 10u) { date = date * 10u + byte - DIGIT_ZERO; } else { time = time * 10u + byte - DIGIT_ZERO; }
        }
    }
    var micros = 0u;
    var sign = text_peek(piece_as_text(text), vec2(at, text.y));
    if (valid && sign == POINT) {
        var unit = 100000u;
        loop {
            at++;
            sign = text_peek(piece_as_text(text), vec2(at, text.y));
            if (sign - DIGIT_ZERO > 9u) { break; }
            micros += unit * (sign - DIGIT_ZERO);
            unit /= 10u;
        }
        valid = at > 20u && at <= 29u;
    }
    var offset = 0u;
    if (text.y == at + 6u && is_sign(sign)) {
        for (var place = 1u; place < 6u; place++) {
            let byte = byte_at(text.x + at + place);
            valid = valid && select(byte - DIGIT_ZERO <= 9u, byte == JSON_COLON, place == 3u);
            offset = select(offset * 10u + byte - DIGIT_ZERO, offset, place == 3u);
        }
    } else {
        valid = valid && text.y == at + u32(sign == 0x5Au);
    }
    let day = vec3<i32>(json_pairs(date));
    let clock = json_pairs(time);
    let shift = json_pairs(offset);
    valid = valid && all(clock < vec3(24u, 60u, 60u)) && shift.y < 18u && shift.z < 60u;
    let east = i32(shift.y * 3600u + shift.z * 60u);
    let seconds = i32(clock.x * 3600u + clock.y * 60u + clock.z) - select(east, 0 - east, sign == MINUS);
    let exists = valid && date_exists(day.x, day.y, day.z);
    return JsonTime(epoch_day(day.x, day.y, day.z), seconds, micros, text.y > 10u, text.y > at, exists);
}

// The last two pairs of a number's digits, after those before them.
fn json_pairs(digits: u32) -> vec3<u32> {
    return vec3(digits / 10000u, u32_remainder(digits / 100u, 100u), u32_remainder(digits, 100u));
}

fn json_micros(time: JsonTime) -> i64 {
    return (i64_of_i32(time.days) * 86400li + i64_of_i32(time.seconds)) * 1000000li + i64_of(time.micros, 0u);
}

// For an integer that fits.
fn json_integer(node: u32) -> i64 {
    let number = json_value(node).text;
    var magnitude = 0lu;
    var negative = false;
    for (var at = 0u; at < min(number.y, 20u); at++) {
        let byte = byte_at(number.x + at);
        negative = negative || byte == MINUS;
        magnitude = select(magnitude * 10lu + u64(byte - DIGIT_ZERO), 0lu, byte == MINUS);
    }
    return i64_with_sign(magnitude, negative);
}

// For a number that fits. The bits of a float are the low half.
fn json_floating_bits(node: u32, is_double: bool) -> u64 {
    let number = json_value(node).text;
    return parse_floating(piece_as_text(number), vec2(0u, number.y), is_double).bits;
}

// Whether a value is a usual one of the type at an index of a schema. `used` has a bit for each type in the schema,
// which lets the driver drop the code for the others.
fn json_fits(node: u32, schema: Piece, at: u32, used: u32) -> bool {
    let value = json_value(node);
    let wanted = table_word(schema, at);
    let is_number = value.kind == JSON_INTEGER || value.kind == JSON_FRACTION;
    let number = piece_as_text(value.text);
    if (json_wants(wanted, used, 1u << JSON_TYPE_INTEGER) && value.kind == JSON_INTEGER) {
        let parsed = parse_integer(number, false);
        let above = parsed.value >> (table_word(schema, at + 1u) - 1u);
        return parsed.valid && (above == 0li || above == -1li);
    }
    if (json_wants(wanted, used, (1u << JSON_TYPE_FLOAT) | (1u << JSON_TYPE_DOUBLE)) && is_number) {
        // Jackson may drop the sign of the integer minus zero.
        if (json_is_minus_zero(value.text)) { return false; }
        return parse_floating(number, vec2(0u, number.size), wanted == JSON_TYPE_DOUBLE).known;
    }
    if (json_wants(wanted, used, 1u << JSON_TYPE_DECIMAL) && is_number) {
        let parsed = parse_decimal(number, i32(table_word(schema, at + 1u)));
        let bound = big_of_words(
            table_word(schema, at + 2u), table_word(schema, at + 3u),
            table_word(schema, at + 4u), table_word(schema, at + 5u));
        return parsed.valid && big_less(big_abs(parsed.unscaled), bound);
    }
    let times = (1u << JSON_TYPE_DATE) | (1u << JSON_TYPE_TIMESTAMP) | (1u << JSON_TYPE_TIMESTAMP_NTZ);
    if (json_wants(wanted, used, times)) {
        let time = json_time(node);
        return time.valid && !(time.has_time && wanted == JSON_TYPE_DATE)
            && !(time.has_offset && wanted == JSON_TYPE_TIMESTAMP_NTZ);
    }
    if (json_wants(wanted, used, 1u << JSON_TYPE_STRING)) { return json_is_certain(value); }
    return (wanted == JSON_TYPE_BOOLEAN && (value.kind == JSON_TRUE || value.kind == JSON_FALSE))
        || (wanted == JSON_TYPE_ARRAY && value.kind == JSON_ARRAY)
        || (wanted == JSON_TYPE_STRUCT && value.kind == JSON_OBJECT);
}

fn json_wants(wanted: u32, used: u32, among: u32) -> bool {
    return (used & among) != 0u && ((1u << wanted) & among) != 0u;
}

// Whether a document is blank, or has only usual values and nulls in the places that a schema names.
fn json_conforms(root: u32, schema: Piece, used: u32) -> bool {
    let document = json_value(root);
    if ((document.marks & JSON_HAS_CONTROL) != 0u) { return false; }
    // For each array or struct that is being checked: its node, its type, and the next element or field.
    var frames = array<vec3<u32>, JSON_MOST_SCHEMA_DEPTH>();
    var depth = 0u;
    var rescanned = 0u;
    var node = root;
    var at = 0u;
    while (rescanned <= JSON_MOST_RESCANNED_BYTES) {
        if (node != JSON_ABSENT) {
            if (!json_fits(node, schema, at, used)) { return false; }
            let wanted = table_word(schema, at);
            if (wanted == JSON_TYPE_ARRAY || wanted == JSON_TYPE_STRUCT) {
                frames[depth] = vec3(node, at, select(at + 1u, node + JSON_NODE_WORDS, wanted == JSON_TYPE_ARRAY));
                depth++;
            }
        }
        if (depth == 0u) { return true; }
        let frame = frames[depth - 1u];
        let is_array = table_word(schema, frame.y) == JSON_TYPE_ARRAY;
        if (is_array && frame.z < json_after(frame.x)) {
            node = json_unless_null(frame.z);
            at = frame.y + 1u;
            frames[depth - 1u].z = json_after(frame.z);
            rescanned += document.text.y;
        } else if (!is_array && table_word(schema, select(frame.z, 0u, is_array)) != 0u) {
            node = json_member(frame.x, schema, frame.z + 1u);
            at = json_name_end(schema, frame.z + 1u);
            frames[depth - 1u].z += table_word(schema, frame.z);
        } else {
            node = JSON_ABSENT;
            depth--;
        }
    }
    return false;
}
