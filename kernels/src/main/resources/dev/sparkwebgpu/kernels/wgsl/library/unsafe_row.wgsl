// Writes Spark's UnsafeRow to the heap: a null bit and a slot of 8 bytes for each field, then the values that have no
// fixed size. The slot of such a value holds its size and its offset in the row.

fn row_append(low: u32, high: u32) {
    scratch[heap_cursor >> 2u] = low;
    scratch[(heap_cursor >> 2u) + 1u] = high;
    heap_cursor += 8u;
}

fn row_padded(bytes: u32) -> u32 {
    return (bytes + 7u) & ~7u;
}

fn row_append_text(text: Text, size: u32) {
    for (var at = 0u; at < size; at++) { heap_append(text_byte(text, at)); }
    for (var at = size; at < row_padded(size); at++) { heap_append(0u); }
}

// A wide decimal has 16 bytes, also if it is shorter or null.
fn row_append_big(value: Big, size: u32) {
    for (var at = 0u; at < 16u; at++) { heap_append(select(0u, big_byte(value, at), at < size)); }
}
