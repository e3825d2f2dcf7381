// Mapping each character of a text by a table: to another case, or as `translate` does.
//
// A table has the number of pages that it covers, and the entry for all code points past them. Then comes an index
// with 16 bits for each page, which says which of the stored pages it is, and then the stored pages. A page has the
// entries of 64 code points. An entry has the replacement's place among the table's bytes, above four bits of size.

const CHARACTER_IS_KEPT = 0u;
const CHARACTER_IS_DOUBTED = 0xFFFFFFFFu;

fn character_entry(table: Piece, code: u32) -> u32 {
    let pages = table_word(table, 0u);
    let page = code >> 6u;
    if (page >= pages) { return table_word(table, 1u); }
    let stored = (table_word(table, 2u + (page >> 1u)) >> ((page & 1u) * 16u)) & 0xFFFFu;
    return table_word(table, 2u + ((pages + 1u) >> 1u) + (stored << 6u) + (code & 63u));
}

struct MappedText {
    piece: Piece,
    is_new: bool,
    is_not_utf8: bool,
    is_doubted: bool,
}

// `first` is the table for the start of the text and for a character after a space, and `rest` for all others.
// With `skips_ascii`, the caller maps ASCII letters by itself, so no text is made unless another character changes.
fn text_mapped(text: Text, first: Piece, rest: Piece, skips_ascii: bool) -> MappedText {
    if (skips_ascii) {
        if (text_is_ascii(text)) { return MappedText(); }
    }
    if (!text_is_utf8(text)) { return MappedText(Piece(), false, true, false); }

    var size = 0u;
    var is_new = !skips_ascii;
    var table = first;
    for (var at = 0u; at < text.size;) {
        let code = text_code_point(text, at);
        let entry = character_entry(table, code);
        if (entry == CHARACTER_IS_DOUBTED) { return MappedText(Piece(), false, false, true); }
        size += select(entry & 15u, code_point_size(code), entry == CHARACTER_IS_KEPT);
        is_new = is_new || (entry != CHARACTER_IS_KEPT && code >= 0x80u);
        table = select(rest, first, code == 32u);
        at += code_point_size(code);
    }
    if (!is_new) { return MappedText(); }

    if (!heap_reserve(size)) { return MappedText(); }
    let origin = heap_cursor;
    table = first;
    for (var at = 0u; at < text.size;) {
        let code = text_code_point(text, at);
        let entry = character_entry(table, code);
        if (entry == CHARACTER_IS_KEPT) { heap_append_code_point(code); }
        for (var next = 0u; next < (entry & 15u); next++) {
            heap_append(byte_at(table.x + (entry >> 4u) + next));
        }
        table = select(rest, first, code == 32u);
        at += code_point_size(code);
    }
    return MappedText(heap_piece(origin, heap_cursor), true, false, false);
}
