// Bytes and numbers as digits: hexadecimal, Base64, and any radix up to 36.

fn radix_digit(value: u32) -> u32 {
    return value + select(55u, 48u, value < 10u);
}

// A byte that is no digit or letter gives 36.
fn radix_digit_value(byte: u32) -> u32 {
    let letter = (byte | 32u) - 97u;
    return select(select(36u, letter + 10u, letter < 26u), byte - 48u, byte - 48u < 10u);
}

fn radix_text(value: u64, radix: u32, negative: bool) -> Piece {
    let base = u64(radix);
    var digits = 1u;
    for (var rest = value; rest >= base; rest = u64_divide(rest, base)) { digits++; }
    if (!heap_reserve(digits + u32(negative))) { return Piece(); }
    heap_cursor += digits + u32(negative);
    let end = heap_cursor;
    var rest = value;
    for (var written = 0u; written < digits; written++) {
        let quotient = u64_divide(rest, base);
        heap_prepend(radix_digit(u32(rest - quotient * base)));
        rest = quotient;
    }
    if (negative) { heap_prepend(MINUS); }
    return heap_piece(heap_cursor, end);
}

struct DecodedText {
    piece: Piece,
    failed: bool,
}

// SQL's conv. It reads up to the first byte that is no digit, and fails if the number overflows 64 bits, which then
// are all ones. The result has a sign only if `to_radix` is negative.
fn radix_converted(text: Text, from_radix: i32, to_radix: i32) -> DecodedText {
    let radix = u32(clamp(from_radix, 2, 36));
    let has_minus = text.size > 0u && text_byte(text, 0u) == MINUS;
    var value = 0lu;
    var overflows = false;
    for (var at = u32(has_minus); at < text.size && !overflows; at++) {
        let digit = radix_digit_value(text_byte(text, at));
        if (digit >= radix) { break; }
        let product = u64_multiply_wide(value, u64(radix));
        value = product.x + u64(digit);
        overflows = product.y != 0lu || value < product.x;
    }
    let all_ones = 0xFFFFFFFFFFFFFFFFlu;
    value = select(value, all_ones, overflows);
    let has_top_bit = (value >> 63u) != 0lu;
    let is_signed = to_radix < 0;
    if (has_minus && !is_signed) { value = select(0lu - value, all_ones, has_top_bit); }
    if (has_top_bit && is_signed) { value = 0lu - value; }
    let negative = is_signed && (has_minus || has_top_bit);
    return DecodedText(radix_text(value, clamp(i32_magnitude(to_radix), 2u, 36u), negative), overflows);
}

fn text_to_hex(bytes: Text) -> Piece {
    if (!heap_reserve(2u * bytes.size)) { return Piece(); }
    let origin = heap_cursor;
    for (var at = 0u; at < bytes.size; at++) {
        let byte = text_byte(bytes, at);
        heap_append(radix_digit(byte >> 4u));
        heap_append(radix_digit(byte & 15u));
    }
    return heap_piece(origin, heap_cursor);
}

// An odd number of digits is read as if a zero came first.
fn text_from_hex(text: Text) -> DecodedText {
    if (!heap_reserve((text.size + 1u) >> 1u)) { return DecodedText(); }
    let origin = heap_cursor;
    var bits = 0u;
    for (var at = 0u; at < text.size; at++) {
        let digit = radix_digit_value(text_byte(text, at));
        if (digit >= 16u) { return DecodedText(Piece(), true); }
        bits = (bits << 4u) | digit;
        if (((text.size - at) & 1u) == 1u) { heap_append(bits & 0xFFu); }
    }
    return DecodedText(heap_piece(origin, heap_cursor), false);
}

const BASE64_PAD = 61u;
const BASE64_GROUPS_PER_LINE = 19u;

fn base64_digit(value: u32) -> u32 {
    if (value >= 62u) { return select(47u, 43u, value == 62u); }
    return select(select(value - 4u, value + 71u, value < 52u), value + 65u, value < 26u);
}

// A byte that is not in the alphabet gives 64.
fn base64_digit_value(byte: u32) -> u32 {
    if (byte - 65u < 26u) { return byte - 65u; }
    if (byte - 97u < 26u) { return byte - 71u; }
    if (byte - 48u < 10u) { return byte + 4u; }
    return select(select(64u, 63u, byte == 47u), 62u, byte == 43u);
}

fn text_to_base64(bytes: Text, in_lines: bool) -> Piece {
    let groups = (bytes.size + 2u) / 3u;
    let line_ends = select(0u, (max(groups, 1u) - 1u) / BASE64_GROUPS_PER_LINE, in_lines);
    if (!heap_reserve(4u * groups + 2u * line_ends)) { return Piece(); }
    let origin = heap_cursor;
    for (var group = 0u; group < groups; group++) {
        if (in_lines && group > 0u && u32_remainder(group, BASE64_GROUPS_PER_LINE) == 0u) {
            heap_append(13u);
            heap_append(10u);
        }
        let present = min(bytes.size - 3u * group, 3u);
        var bits = 0u;
        for (var at = 0u; at < present; at++) {
            bits |= text_byte(bytes, 3u * group + at) << (16u - 8u * at);
        }
        for (var at = 0u; at < 4u; at++) {
            heap_append(select(BASE64_PAD, base64_digit((bits >> (18u - 6u * at)) & 63u), at <= present));
        }
    }
    return heap_piece(origin, heap_cursor);
}

// Java's MIME decoder skips every byte that is not in the alphabet, and needs no padding. Spark's strict form skips
// only white space before the padding, and allows no more padding than fills the last group.
fn text_from_base64(text: Text, is_strict: bool) -> DecodedText {
    if (!heap_reserve(3u * text.size / 4u)) { return DecodedText(); }
    let origin = heap_cursor;
    var bits = 0u;
    var in_group = 0u;
    var pads = 0u;
    var failed = false;
    for (var at = 0u; at < text.size; at++) {
        let byte = text_byte(text, at);
        let digit = base64_digit_value(byte);
        if (digit < 64u) {
            failed = failed || pads > 0u;
            bits = (bits << 6u) | digit;
            if (in_group > 0u) { heap_append((bits >> (6u - 2u * in_group)) & 0xFFu); }
            in_group = (in_group + 1u) & 3u;
        } else if (byte == BASE64_PAD) {
            pads++;
        } else {
            let is_space = byte - 9u < 5u || byte - 28u < 5u;
            failed = failed || (pads == 1u && in_group == 2u) || (is_strict && (pads > 0u || !is_space));
        }
    }
    let is_badly_padded = in_group == 0u || in_group + pads < 4u || (is_strict && in_group + pads > 4u);
    return DecodedText(heap_piece(origin, heap_cursor), failed || in_group == 1u || (pads > 0u && is_badly_padded));
}
