// Replaces each row's slot by the first row of its group, and marks those first rows for a prefix sum.

struct Parameters { rows: u32, table: u32, slots: u32, marks: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let row = invocation_index(invocation);
  if (row < parameters.rows) {
    let first = ~scratch[parameters.table + scratch[parameters.slots + row]];
    scratch[parameters.slots + row] = first;
    scratch[parameters.marks + row] = u32(first == row);
  }
}
