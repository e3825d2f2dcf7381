// Each row starts with the index of its group's first row. This replaces that index by the group's number. Groups are
// numbered in the order in which they appear.

struct Parameters { rows: u32, firsts: u32, numbers: u32, row_of_group: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let row = invocation_index(invocation);
  if (row < parameters.rows) {
    let first = scratch[parameters.firsts + row];
    let group = scratch[parameters.numbers + first];
    scratch[parameters.firsts + row] = group;
    if (first == row) {
      scratch[parameters.row_of_group + group] = row;
    }
  }
}
