// The index of a join's table, which is one column of the input. After the four words below come the slots of a hash
// table, each 0 or the complement of the first row that has some keys. Where keys repeat, two more parts follow: at each
// such first row the range of places that its matches have, and the row at each place.

struct JoinIndex { slots: u32, slot_count: u32, rows: u32, has_ranges: bool, has_null_key: bool }

fn join_index(column: i32) -> JoinIndex {
    let at = input_values(column);
    return JoinIndex(at + 4u, input[at], input[at + 1u], input[at + 2u] != 0u, input[at + 3u] != 0u);
}

// The first place of a key's matches, and their number.
fn join_matches(index: JoinIndex, first: i32) -> vec2<i32> {
    if (!index.has_ranges || first < 0) {
        return vec2(first, i32(first >= 0));
    }
    let at = index.slots + index.slot_count + 2u * u32(first);
    return vec2(i32(input[at]), i32(input[at + 1u] - input[at]));
}

fn join_row(index: JoinIndex, place: i32) -> i32 {
    if (!index.has_ranges || place < 0) {
        return max(place, 0);
    }
    return i32(input[index.slots + index.slot_count + 2u * index.rows + u32(place)]);
}
