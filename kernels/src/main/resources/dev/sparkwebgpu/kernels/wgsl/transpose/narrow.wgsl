// Reads and writes elements that share words.

const BITS = 32u / PER_WORD;
const ONES = (1u << BITS) - 1u;

@group(0) @binding(3) var<storage, read_write> output: array<atomic<u32>>;

fn read_cell(cell: u32) -> u32 {
    return (input[parameters.input + cell / PER_WORD] >> ((cell & (PER_WORD - 1u)) * BITS)) & ONES;
}

// Writes one word of a run of `count` output cells that starts at `first`. `cell_of` gives the cells of the run.
fn write_word(run: u32, first: u32, count: u32, word: u32) {
    let at = first / PER_WORD + word;
    var bits = 0u;
    var mask = 0u;
    for (var cell = max(at * PER_WORD, first); cell < min((at + 1u) * PER_WORD, first + count); cell++) {
        let shift = (cell & (PER_WORD - 1u)) * BITS;
        bits |= cell_of(run, cell - first) << shift;
        mask |= ONES << shift;
    }
    if (mask == 0xFFFFFFFFu) {
        atomicStore(&output[parameters.output + at], bits);
    } else if (mask != 0u) {
        // The rest of this word belongs to other runs.
        atomicAnd(&output[parameters.output + at], ~mask);
        atomicOr(&output[parameters.output + at], bits);
    }
}
