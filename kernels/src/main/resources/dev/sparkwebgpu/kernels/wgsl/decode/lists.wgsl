// Writes a number for each marked entry. With a second bitmap, that is how many of its bits come before the entry, which
// gives a list column's offsets. Without one, it is the entry itself.

struct Parameters {
  entries: u32, marks: u32, mark_ranks: u32, marked: u32,
  counted: u32, counted_ranks: u32, total: u32, output: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let entry = invocation_index(invocation);
  if (entry == parameters.entries && parameters.counted != 0u) {
    scratch[parameters.output + parameters.marked] = parameters.total;
  }
  if (entry >= parameters.entries) {
    return;
  }
  // Only levels that have raised the flag mark more entries than the host has counted.
  let place = bitmap_rank(parameters.marks, parameters.mark_ranks, entry);
  if (bitmap_has(parameters.marks, entry) && place < parameters.marked) {
    var number = entry;
    if (parameters.counted != 0u) {
      number = min(bitmap_rank(parameters.counted, parameters.counted_ranks, entry), parameters.total);
    }
    scratch[parameters.output + place] = number;
  }
}
