// Columns in Arrow's layout, packed into one buffer. Addresses count words. `constants` begins with a directory of
// the input columns: for each, the address of its validity (0 if it has no nulls), that of its values or offsets,
// the byte address of its string bytes, and the words from one offset to the next: 2 where each string is a view.

fn input_is_valid(column: i32, row: i32) -> bool {
    let validity = constants[4 * column];
    return validity == 0u || input_bits(validity, u32(row), 1u) != 0;
}

fn input_values(column: i32) -> u32 {
    return constants[4 * column + 1];
}

// A value narrower than a word, with its sign extended.
fn input_bits(address: u32, index: u32, width: u32) -> i32 {
    let per_word = 32u / width;
    let word = input[address + index / per_word];
    return bitcast<i32>(word << (32u - width - (index & (per_word - 1u)) * width)) >> (32u - width);
}

// The start and the size of a string's bytes or a list's elements.
fn input_extent(column: i32, row: i32) -> vec2<u32> {
    let at = input_values(column) + u32(row) * constants[4 * column + 3];
    return vec2(input[at], input[at + 1u] - input[at]);
}

fn input_piece(column: i32, row: i32) -> Piece {
    return input_extent(column, row) + vec2(constants[4 * column + 2], 0u);
}

// The next two write to zeroed words that several invocations share.
fn output_bits(address: u32, index: u32, width: u32, value: u32) {
    let per_word = 32u / width;
    let bits = (value & ((1u << width) - 1u)) << ((index & (per_word - 1u)) * width);
    if (bits != 0u) { atomicOr(&output[address + index / per_word], bits); }
}

// The first row of a word flips all its bits and a null row flips its own, so rows that are valid rarely contend.
fn output_validity(address: u32, index: u32, valid: bool) {
    let flips = select(0u, 0xFFFFFFFFu, (index & 31u) == 0u) ^ select(1u << (index & 31u), 0u, valid);
    if (flips != 0u) { atomicXor(&output[address + (index >> 5u)], flips); }
}

fn output_long(address: u32, value: u64) {
    atomicStore(&output[address], u32(value));
    atomicStore(&output[address + 1u], u32(value >> 32u));
}

fn output_decimal(address: u32, value: Big) {
    output_long(address, value.x);
    output_long(address + 2u, value.y);
}
