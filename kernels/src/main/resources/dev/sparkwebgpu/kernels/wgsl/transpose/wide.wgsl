// Reads and writes elements of one or more whole words.

@group(0) @binding(3) var<storage, read_write> output: array<u32>;

fn read_cell(cell: u32) -> u32 {
    return input[parameters.input + cell];
}

// Writes one word of a run of `count` output cells that starts at `first`. `cell_of` gives the cells of the run.
fn write_word(run: u32, first: u32, count: u32, word: u32) {
    if (word < count) { output[parameters.output + first + word] = cell_of(run, word); }
}
