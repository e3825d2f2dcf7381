// Steps in the reduction of a list column's elements by the groups of their rows.

struct Parameters {
  step: u32, items: u32, rows: u32, offsets: u32,
  groups: u32, group_count: u32, output: u32,
  // What these two hold depends on the step.
  first: u32, second: u32,
}

// Gives each element its group's number. If `first` is the address of each one's first equal, a repeat gets the number after the last.
const NUMBER = 0u;
// Finds where each group begins. `first` is the address of the elements' order, `second` that of their numbers, and `rows` their count.
const FIND_STARTS = 1u;
// Applies updates to sketches. `first` is the address of the updates, and `second` the number of registers in a sketch.
const UPDATE_RANKS = 2u;
// Copies the word of each element to its place. `first` is the address of the elements' order, and `second` that of the words.
const GATHER = 3u;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<atomic<u32>>;

fn group_of_element(element: u32) -> u32 {
  var low = 0u;
  var high = parameters.rows;
  while (high - low > 1u) {
    let middle = low + ((high - low) >> 1u);
    if (input[parameters.offsets + middle] <= element) { low = middle; } else { high = middle; }
  }
  return group_of(parameters.groups, low);
}

fn start_of(group: u32) -> u32 {
  var low = 0u;
  var high = parameters.rows;
  while (low < high) {
    let middle = low + ((high - low) >> 1u);
    if (input[parameters.second + atomicLoad(&scratch[parameters.first + middle])] < group) { low = middle + 1u; } else { high = middle; }
  }
  return low;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let item = invocation_index(invocation);
  if (item >= parameters.items) {
    return;
  }
  if (parameters.step == FIND_STARTS) {
    atomicStore(&scratch[parameters.output + item], start_of(item));
    return;
  }
  if (parameters.step == GATHER) {
    atomicStore(&scratch[parameters.output + item], input[parameters.second + atomicLoad(&scratch[parameters.first + item])]);
    return;
  }
  let group = group_of_element(item);
  if (parameters.step == NUMBER) {
    let is_repeat = parameters.first != 0u && atomicLoad(&scratch[parameters.first + item]) != item;
    atomicStore(&scratch[parameters.output + item], select(group, parameters.group_count, is_repeat));
  } else {
    let update = input[parameters.first + item];
    let at = parameters.output + group * parameters.second + (update >> 8u);
    // A register seldom grows, so reading it first spares most rows the contention.
    if (atomicLoad(&scratch[at]) < (update & 0xFFu)) {
      atomicMax(&scratch[at], update & 0xFFu);
    }
  }
}
