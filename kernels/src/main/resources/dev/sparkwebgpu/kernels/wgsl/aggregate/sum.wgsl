// Adds up a column for each group, in integers of 1, 2 or 4 words that wrap. Each word's carry is added after it, which
// gives the same total in any order. The bitwise kinds have no carry.
//
// For one bin of a floating-point sum, each row's bins are first lined up with those of its group's highest row.

struct Parameters {
  zeros: vec4<u32>,
  rows: u32, groups: u32, validity: u32, sums: u32,
  words: u32, kind: u32, bin: u32, highest_rows: u32,
  top: vec4<u32>,
  columns: array<vec4<u32>, MOST_BINS>,
}

const COUNT = 1u;
const OR = 2u;
const XOR = 3u;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<atomic<u32>>;

var<workgroup> owners: array<atomic<u32>, PRIVATE_SLOTS>;
var<workgroup> private_sums: array<atomic<u32>, PRIVATE_SLOTS * 4u>;

fn addend(row: u32, group: u32) -> vec4<u32> {
  if (parameters.kind == COUNT) {
    return vec4(1u, 0u, 0u, 0u);
  }
  var below = 0u;
  if (parameters.highest_rows != 0u) {
    let highest = atomicLoad(&scratch[parameters.highest_rows + group]) - 1u;
    below = input[parameters.top.y + highest] - input[parameters.top.y + row];
  }
  if (below > parameters.bin) {
    return vec4(0u);
  }
  return cell_words(parameters.columns[parameters.bin - below], row);
}

fn add_privately(slot: u32, value: vec4<u32>) {
  var rest = value;
  var carry = 0u;
  for (var word = 0u; word < parameters.words; word++) {
    let added = rest.x + carry;
    carry = u32(added < carry);
    if (parameters.kind == OR) {
      atomicOr(&private_sums[word * PRIVATE_SLOTS + slot], added);
    } else if (parameters.kind == XOR) {
      atomicXor(&private_sums[word * PRIVATE_SLOTS + slot], added);
    } else if (added != 0u) {
      carry += u32(atomicAdd(&private_sums[word * PRIVATE_SLOTS + slot], added) > ~added);
    }
    rest = rest.yzwx;
  }
}

fn add_to_group(group: u32, value: vec4<u32>) {
  var rest = value;
  var carry = 0u;
  for (var word = 0u; word < parameters.words; word++) {
    let added = rest.x + carry;
    carry = u32(added < carry);
    if (parameters.kind == OR) {
      atomicOr(&scratch[parameters.sums + group * parameters.words + word], added);
    } else if (parameters.kind == XOR) {
      atomicXor(&scratch[parameters.sums + group * parameters.words + word], added);
    } else if (added != 0u) {
      carry += u32(atomicAdd(&scratch[parameters.sums + group * parameters.words + word], added) > ~added);
    }
    rest = rest.yzwx;
  }
  let at = parameters.validity + (group >> 5u);
  if ((atomicLoad(&scratch[at]) & (1u << (group & 31u))) == 0u) {
    atomicOr(&scratch[at], 1u << (group & 31u));
  }
}

fn private_word(slot: u32, word: u32) -> u32 {
  return atomicLoad(&private_sums[word * PRIVATE_SLOTS + slot]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  for (var at = invocation.local; at < PRIVATE_SLOTS * 4u; at += WORKGROUP_SIZE) {
    atomicStore(&private_sums[at], 0u);
    atomicStore(&owners[at & (PRIVATE_SLOTS - 1u)], 0u);
  }
  workgroupBarrier();
  let tile = workgroup_index(invocation) * WORKGROUP_SIZE * ROWS_PER_INVOCATION;
  let end = min(tile + WORKGROUP_SIZE * ROWS_PER_INVOCATION, parameters.rows);
  for (var row = tile + invocation.local; row < end; row += WORKGROUP_SIZE) {
    if (cell_is_valid(parameters.columns[0], row)) {
      let group = group_of(parameters.groups, row);
      let value = addend(row, group);
      if (owns_private_slot(group)) {
        add_privately(group & (PRIVATE_SLOTS - 1u), value);
      } else {
        add_to_group(group, value);
      }
    }
  }
  workgroupBarrier();
  for (var slot = invocation.local; slot < PRIVATE_SLOTS; slot += WORKGROUP_SIZE) {
    let owner = atomicLoad(&owners[slot]);
    if (owner != 0u) {
      add_to_group(
        owner - 1u, vec4(private_word(slot, 0u), private_word(slot, 1u), private_word(slot, 2u), private_word(slot, 3u)));
    }
  }
  flag_short_loops();
}
