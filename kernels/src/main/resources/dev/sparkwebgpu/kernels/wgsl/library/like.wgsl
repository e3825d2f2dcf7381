// SQL's LIKE, for valid UTF-8 and an ASCII escape character.

const ANY_CHARACTERS = 0x25u;
const ONE_CHARACTER = 0x5Fu;

// The escape character may only come before a wildcard or itself.
fn like_pattern_is_valid(pattern: Text, escape: u32) -> bool {
    var escaped = false;
    for (var at = 0u; at < pattern.size; at++) {
        let byte = text_byte(pattern, at);
        if (escaped && byte != escape && byte != ANY_CHARACTERS && byte != ONE_CHARACTER) { return false; }
        escaped = !escaped && byte == escape;
    }
    return !escaped;
}

// On a mismatch, the latest wildcard for any characters takes one more. Earlier ones never need to.
fn text_like(text: Text, pattern: Text, escape: u32) -> bool {
    var at = 0u;
    var next = 0u;
    var retry_at = 0u;
    var retry_next = 0u;
    while (at < text.size || next < pattern.size) {
        if (next < pattern.size) {
            let escaped = text_byte(pattern, next) == escape;
            let symbol = text_byte(pattern, next + u32(escaped));
            if (!escaped && symbol == ANY_CHARACTERS) {
                next++;
                retry_at = at;
                retry_next = next;
                continue;
            }
            if (at >= text.size) { return false; }
            let byte = text_byte(text, at);
            let any_one = !escaped && symbol == ONE_CHARACTER;
            if (any_one || byte == symbol) {
                at += select(1u, character_size(byte), any_one);
                next += 1u + u32(escaped);
                continue;
            }
        }
        if (retry_next == 0u) { return false; }
        if (retry_next == pattern.size) { return true; }
        retry_at += character_size(text_byte(text, retry_at));
        at = retry_at;
        next = retry_next;
    }
    return true;
}
