// The first row of each distinct text copies it to the slot of its number: a word for its size, then its bytes.
struct Parameters { zeros: vec4<u32>, column: vec4<u32>, rows: u32, firsts: u32, numbers: u32, slots: u32, slot_count: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let row = invocation_index(invocation);
    if (row >= parameters.rows) {
        return;
    }
    let number = atomicLoad(&scratch[parameters.numbers + row]);
    if (atomicLoad(&scratch[parameters.firsts + row]) == row && number < parameters.slot_count) {
        let text = cell_text(parameters.column, row);
        let slot = parameters.slots + number * SLOT_WORDS;
        atomicStore(&scratch[slot], text.y);
        for (var at = 0u; at < min(text.y, 4u * (SLOT_WORDS - 1u)); at += 4u) {
            atomicStore(&scratch[slot + 1u + (at >> 2u)], cell_text_word(text, at));
        }
    }
}
