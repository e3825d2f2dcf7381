// Text that a kernel makes lies in a heap at the start of `scratch`. TextHeap keeps two words of the output's header
// for it. An invocation takes whole words, and reads no other's.

const HEAP_USED = 1u;
const HEAP_CAPACITY = 2u;

// The byte address to write at, and what is written so far of the word there.
var<private> heap_cursor: u32;
var<private> heap_word: u32;

// Puts the cursor at the start of some room. Where there is none, the host runs the kernel again on fewer rows.
fn heap_reserve(bytes: u32) -> bool {
    let words = (bytes + 3u) >> 2u;
    let first = atomicAdd(&output[HEAP_USED], words);
    if (u32_saturating_add(first, words) > atomicLoad(&output[HEAP_CAPACITY])) {
        // This tells the host that the heap is full, and stops room from being given out twice if the count wraps.
        atomicStore(&output[HEAP_CAPACITY], 0u);
        return false;
    }
    heap_cursor = first << 2u;
    heap_word = 0u;
    return true;
}

fn heap_store(byte: u32, starts_word: bool) {
    heap_word = select(heap_word, 0u, starts_word) | (byte << ((heap_cursor & 3u) * 8u));
    scratch[heap_cursor >> 2u] = heap_word;
}

fn heap_append(byte: u32) {
    heap_store(byte, (heap_cursor & 3u) == 0u);
    heap_cursor++;
}

// Four bytes at once. The cursor must be at the start of a word.
fn heap_append_word(word: u32) {
    scratch[heap_cursor >> 2u] = word;
    heap_cursor += 4u;
}

// For text that is written from its end. The cursor must first be moved to the end of the room.
fn heap_prepend(byte: u32) {
    heap_cursor--;
    heap_store(byte, (heap_cursor & 3u) == 3u);
}

fn heap_piece(start: u32, end: u32) -> Piece {
    return Piece(IN_HEAP | start, end - start);
}
