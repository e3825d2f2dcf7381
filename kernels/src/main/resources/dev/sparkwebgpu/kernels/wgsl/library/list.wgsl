// Lists of words that a loop over an array leaves in the heap. A list is known by the address of its size, which its words
// follow. NO_LIST is the empty list that stands in where the heap is full.

const NO_LIST = -1;

fn list_reserve(words: i32) -> i32 {
    if (!heap_reserve(4u * u32(words + 1))) { return NO_LIST; }
    scratch[heap_cursor >> 2u] = 0u;
    return i32(heap_cursor >> 2u);
}

fn list_size(list: i32) -> i32 {
    if (list == NO_LIST) { return 0; }
    return i32(scratch[list]);
}

fn list_word(list: i32, index: i32) -> i32 {
    if (index < 0 || index >= list_size(list)) { return 0; }
    return bitcast<i32>(scratch[list + 1 + index]);
}

fn list_add_if(condition: bool, list: i32, word: u32) {
    if (condition && list != NO_LIST) {
        scratch[list] += 1u;
        scratch[u32(list) + scratch[list]] = word;
    }
}

// A stable merge sort of the numbers below `count`, which moves them between two lists. Its caller makes each comparison.
struct Merge { source: i32, goal: i32, count: i32, width: i32, at: i32, left: i32, right: i32 }

fn merge_begin(count: i32) -> Merge {
    let source = list_reserve(count);
    let goal = list_reserve(count);
    if (source == NO_LIST || goal == NO_LIST) { return Merge(NO_LIST, NO_LIST, 0, 1, 0, 0, 0); }
    for (var number = 0; number < count; number++) {
        list_add_if(true, source, u32(number));
    }
    scratch[goal] = u32(count);
    return Merge(source, goal, count, 1, 0, 0, 1);
}

fn merge_step(merge: Merge, right_is_less: bool) -> Merge {
    var next = merge;
    let start = merge.at & ~(2 * merge.width - 1);
    let takes_right = merge.right < min(start + 2 * merge.width, merge.count) && (right_is_less || merge.left == start + merge.width);
    scratch[merge.goal + 1 + merge.at] = u32(list_word(merge.source, select(merge.left, merge.right, takes_right)));
    next.left += i32(!takes_right);
    next.right += i32(takes_right);
    next.at++;
    if (next.at == merge.count) {
        next = Merge(merge.goal, merge.source, merge.count, 2 * merge.width, 0, 0, 0);
    }
    if ((next.at & (2 * next.width - 1)) == 0) {
        next.left = next.at;
        next.right = next.at + next.width;
    }
    return next;
}

// The next two take a list of texts, each of which is an address and a size for each of its pieces.
fn list_joined_size(list: i32, pieces: i32, separator: u32) -> u32 {
    var size = 0u;
    for (var piece = 0; 2 * piece < list_size(list); piece++) {
        let separates = piece > 0 && piece == piece / pieces * pieces;
        size = u32_saturating_add(size, u32_saturating_add(u32(list_word(list, 2 * piece + 1)), select(0u, separator, separates)));
    }
    return size;
}

fn list_joined(list: i32, pieces: i32, separator: Text, size: u32) -> Piece {
    if (size == 0u) { return Piece(); }
    if (!heap_reserve(size)) { return Piece(); }
    let start = heap_cursor;
    for (var piece = 0; 2 * piece < list_size(list); piece++) {
        let separates = piece > 0 && piece == piece / pieces * pieces;
        for (var at = 0u; separates && at < separator.size; at++) {
            heap_append(text_byte(separator, at));
        }
        let text = bitcast<vec2<u32>>(vec2(list_word(list, 2 * piece), list_word(list, 2 * piece + 1)));
        for (var at = 0u; at < text.y; at++) {
            heap_append(byte_at(text.x + at));
        }
    }
    return heap_piece(start, heap_cursor);
}
