// Finds the answer that the host has given for a row. The column of keys has a count, and then that many keys in
// ascending order, each of `width` ints. Its address is 0 if there are no answers.

fn host_all_keys(column: i32) -> vec2<u32> {
    let address = input_values(column);
    return vec2(0u, select(input[address], 0u, address == 0u));
}

// The first key of a range whose int at `address`, and every `width` words from there, is above a value.
fn host_first_key_above(address: u32, range: vec2<u32>, width: u32, value: i32) -> u32 {
    var low = range.x;
    var high = range.y;
    while (low < high) {
        let middle = low + ((high - low) >> 1u);
        if (bitcast<i32>(input[address + middle * width]) > value) { high = middle; } else { low = middle + 1u; }
    }
    return low;
}

// Narrows a range of keys that agree in their earlier parts to those that have a value in this part.
fn host_keys_with(column: i32, range: vec2<u32>, width: u32, part: u32, value: i32) -> vec2<u32> {
    let address = input_values(column) + 1u + part;
    let first = host_first_key_above(address, range, width, value - 1);
    return vec2(first, host_first_key_above(address, vec2(first, range.y), width, value));
}
