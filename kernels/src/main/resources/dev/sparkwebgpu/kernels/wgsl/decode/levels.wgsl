// Makes a bitmap of the items whose level is at least `least`, and counts the bits of each word for a prefix sum.

struct Parameters {
  items: u32, bits: u32, counts: u32,
  starts: u32, details: u32, runs: u32, least: u32, entry_of_item: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = invocation_index(invocation);
  if (index >= (parameters.items + 31u) / 32u) {
    return;
  }
  let levels = Runs(parameters.starts, parameters.details, parameters.runs);
  let count = min(parameters.items - index * 32u, 32u);
  var word = 0u;
  if (parameters.entry_of_item == 0u) {
    word = levels_from(levels, index * 32u, count, parameters.least);
  } else {
    for (var bit = 0u; bit < count; bit++) {
      word |= u32(is_level_from(run_number(levels, scratch[parameters.entry_of_item + index * 32u + bit]), parameters.least)) << bit;
    }
  }
  scratch[parameters.bits + index] = word;
  scratch[parameters.counts + index] = countOneBits(word);
}
