// Gives each row the number of its text. `codes` is a word address in `output`, and the others are in `scratch`.
struct Parameters { rows: u32, firsts: u32, numbers: u32, codes: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> scratch: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let row = invocation_index(invocation);
    if (row < parameters.rows) {
        output[parameters.codes + row] = scratch[parameters.numbers + scratch[parameters.firsts + row]];
    }
}
