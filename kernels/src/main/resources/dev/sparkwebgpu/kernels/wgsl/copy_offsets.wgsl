// Writes a column's Arrow offsets: of the prefix sums in `scratch`, the first of each row, and the total.
struct Parameters { sums: u32, per_row: u32, rows: u32, offsets: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> scratch: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let row = invocation_index(invocation);
    if (row <= parameters.rows) {
        output[parameters.offsets + row] = scratch[parameters.sums + row * parameters.per_row];
    }
}
