// Code points. The text must be valid UTF-8 for the results to mean anything, but any text is safe.

// The code point that begins at a byte.
fn text_code_point(text: Text, at: u32) -> u32 {
    let first = text_byte(text, at);
    if (first < 0x80u) { return first; }
    let size = character_size(first);
    var code = first & (0x7Fu >> size);
    for (var next = 1u; next < size; next++) {
        code = (code << 6u) | (text_byte(text, at + next) & 0x3Fu);
    }
    return code;
}

fn code_point_size(code: u32) -> u32 {
    return 1u + u32(code >= 0x80u) + u32(code >= 0x800u) + u32(code >= 0x10000u);
}

fn heap_append_code_point(code: u32) {
    let size = code_point_size(code);
    for (var left = size; left > 0u; left--) {
        let bits = code >> (6u * (left - 1u));
        let lead = select((0xF00u >> size) & 0xF0u, 0u, size == 1u);
        heap_append(select(0x80u | (bits & 0x3Fu), lead | bits, left == size));
    }
}
