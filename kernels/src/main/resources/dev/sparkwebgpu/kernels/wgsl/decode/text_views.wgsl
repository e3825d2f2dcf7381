// Gives each row of a text column a start and an end. A row's first word holds its entry of a dictionary, counted from 1, or 0
// if its text has a place of its own. `entries` is a word address in `scratch`, and the others are in `output`.
struct Parameters { rows: u32, views: u32, offsets: u32, entries: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> scratch: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let row = invocation_index(invocation);
    if (row >= parameters.rows) {
        return;
    }
    let view = parameters.views + 2u * row;
    let entry = output[view];
    if (entry == 0u) {
        output[view] = output[parameters.offsets + row];
        output[view + 1u] = output[parameters.offsets + row + 1u];
    } else {
        output[view] = scratch[parameters.entries + entry - 1u];
        output[view + 1u] = scratch[parameters.entries + entry];
    }
}
