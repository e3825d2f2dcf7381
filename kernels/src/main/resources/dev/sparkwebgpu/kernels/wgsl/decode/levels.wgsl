// Makes a bitmap of the items whose level is at least `least`, and counts the bits of each word for a prefix sum.

struct Parameters {
  starts: u32, details: u32, runs: u32, least: u32,
  items: u32, entry_of_item: u32, bits: u32, counts: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = invocation_index(invocation);
  if (index >= (parameters.items + 31u) / 32u) {
    return;
  }
  var word = 0u;
  for (var item = index * 32u; item < min(index * 32u + 32u, parameters.items); item++) {
    var entry = item;
    if (parameters.entry_of_item != 0u) {
      entry = scratch[parameters.entry_of_item + item];
    }
    let stored = run_number(Runs(parameters.starts, parameters.details, parameters.runs), entry);
    let level = (stored.tag >> (2u * stored.number)) & 3u;
    word |= u32(level >= parameters.least) << (item & 31u);
  }
  scratch[parameters.bits + index] = word;
  scratch[parameters.counts + index] = countOneBits(word);
}
