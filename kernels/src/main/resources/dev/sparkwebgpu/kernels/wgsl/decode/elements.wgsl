// Makes a bitmap of the entries at which an element of the lists at some depth begins, and counts the bits of each word for
// a prefix sum. `least` is the level of such an element.

struct Parameters {
  entries: u32, bits: u32, counts: u32,
  level_starts: u32, level_details: u32, level_runs: u32, least: u32,
  repetition_starts: u32, repetition_details: u32, repetition_runs: u32, depth: u32, flag: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = invocation_index(invocation);
  if (index >= (parameters.entries + 31u) / 32u) {
    return;
  }
  let levels = Runs(parameters.level_starts, parameters.level_details, parameters.level_runs);
  let repetitions = Runs(parameters.repetition_starts, parameters.repetition_details, parameters.repetition_runs);
  let first = index * 32u;
  let count = min(parameters.entries - first, 32u);
  let in_element = levels_from(levels, first, count, parameters.least);
  let word = in_element & ~levels_from(repetitions, first, count, parameters.depth + 1u);
  scratch[parameters.bits + index] = word;
  scratch[parameters.counts + index] = countOneBits(word);

  // An entry that continues a list must be in an element of it, and so must the entry before.
  if (parameters.depth > 0u) {
    let follows_element = (in_element << 1u) | levels_from(levels, max(first, 1u) - 1u, 1u, parameters.least);
    if ((levels_from(repetitions, first, count, parameters.depth) & ~(in_element & follows_element)) != 0u) {
      scratch[0] = parameters.flag;
    }
  }
}
