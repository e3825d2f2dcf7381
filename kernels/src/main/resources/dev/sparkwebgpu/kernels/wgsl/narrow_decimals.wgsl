// Writes the low halves of a column's 128-bit values end to end, at the same word address of another buffer.
struct Parameters { values: u32, rows: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> wide: array<u32>;
@group(0) @binding(2) var<storage, read_write> narrow: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let row = invocation_index(invocation);
    if (row < parameters.rows) {
        narrow[parameters.values + 2u * row] = wide[parameters.values + 4u * row];
        narrow[parameters.values + 2u * row + 1u] = wide[parameters.values + 4u * row + 1u];
    }
}
