// Writes a list column's offsets, and notes the entry at which each row begins and each element stands.

struct Parameters {
  entries: u32, row_bits: u32, row_ranks: u32, element_bits: u32, element_ranks: u32,
  offsets: u32, entry_of_row: u32, entry_of_element: u32, rows: u32, elements: u32, flag: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let entry = invocation_index(invocation);
  if (entry >= parameters.entries) {
    return;
  }
  let element = bitmap_rank(parameters.element_bits, parameters.element_ranks, entry);
  if (bitmap_has(parameters.row_bits, entry)) {
    let row = bitmap_rank(parameters.row_bits, parameters.row_ranks, entry);
    scratch[parameters.offsets + row] = element;
    scratch[parameters.entry_of_row + row] = entry;
  }
  if (parameters.entry_of_element != 0u && bitmap_has(parameters.element_bits, entry)) {
    scratch[parameters.entry_of_element + element] = entry;
  }
  // An entry that is no element stands for a null or empty list, so it must be all of its row.
  let ends_row = entry + 1u == parameters.entries || bitmap_has(parameters.row_bits, entry + 1u);
  if (!bitmap_has(parameters.element_bits, entry) && !(bitmap_has(parameters.row_bits, entry) && ends_row)) {
    scratch[0] = parameters.flag;
  }
  if (entry == 0u) {
    scratch[parameters.offsets + parameters.rows] = parameters.elements;
  }
}
