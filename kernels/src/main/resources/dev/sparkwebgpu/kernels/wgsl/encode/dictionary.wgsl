// Numbers a leaf's values in the order of their first appearance, after the entries that its dictionary already has.
// A slot of the hash table holds the complement of the first entry or value that has its bytes, or 0.
struct Parameters {
  zeros: vec4<u32>,
  known: Plain,
  values: Plain,
  step: u32, known_count: u32, value_count_address: u32, table: u32,
  // `numbers` and `offsets` become prefix sums over the values that are new: of 1, and of their sizes.
  mask: u32, indexes: u32, numbers: u32, offsets: u32,
  added: u32, room: u32,
}

const FIND_SLOTS = 0u;
const MARK_NEW = 1u;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<atomic<u32>>;

fn entry_bytes(entry: u32) -> Bytes {
  if (entry < parameters.known_count) {
    return plain_value(parameters.known, entry);
  }
  return plain_value(parameters.values, entry - parameters.known_count);
}

fn slot_of(entry: u32) -> u32 {
  let bytes = entry_bytes(entry);
  var state = 0x9E3779B9u;
  for (var at = 0u; at < bytes.y; at += 4u) {
    state = murmur_mix(state, plain_word(bytes, at));
  }
  var slot = murmur_finish(state, 0u) & parameters.mask;
  loop {
    var holder = loaded(parameters.table + slot);
    if (holder == 0u) {
      let attempt = atomicCompareExchangeWeak(&scratch[parameters.table + slot], 0u, ~entry);
      if (attempt.exchanged) {
        break;
      }
      holder = attempt.old_value;
    }
    // A weak exchange can fail with the slot still empty.
    if (holder != 0u) {
      // A text begins with its size, so values that agree throughout the shorter are equal.
      if (plain_agree_until(bytes, entry_bytes(~holder)) >= bytes.y) {
        if (entry < ~holder) {
          atomicMax(&scratch[parameters.table + slot], ~entry);
        }
        break;
      }
      slot = (slot + 1u) & parameters.mask;
    }
  }
  return slot;
}

fn mark_if_new(value: u32) {
  let first = ~loaded(parameters.table + loaded(parameters.indexes + value));
  atomicStore(&scratch[parameters.indexes + value], first);
  if (first == parameters.known_count + value) {
    atomicStore(&scratch[parameters.numbers + value], 1u);
    atomicStore(&scratch[parameters.offsets + value], plain_value(parameters.values, value).y);
  }
}

// Gives a value its index, and adds it to the new entries if it is one and they have room.
fn number(value: u32) {
  let first = loaded(parameters.indexes + value);
  let known = parameters.known_count;
  if (first >= known) {
    atomicStore(&scratch[parameters.indexes + value], known + loaded(parameters.numbers + first - known));
  }
  if (first == known + value && loaded(parameters.offsets + value + 1u) <= parameters.room) {
    let bytes = plain_value(parameters.values, value);
    let start = parameters.added * 4u + loaded(parameters.offsets + value);
    for (var at = 0u; at < bytes.y; at += 4u) {
      merge_word(start + at, plain_word(bytes, at));
    }
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let entry = invocation_index(invocation);
  let known = parameters.known_count;
  if (entry >= known + loaded(parameters.value_count_address)) {
    return;
  }
  if (parameters.step == FIND_SLOTS) {
    let slot = slot_of(entry);
    if (entry >= known) {
      atomicStore(&scratch[parameters.indexes + entry - known], slot);
    }
  } else if (entry >= known && parameters.step == MARK_NEW) {
    mark_if_new(entry - known);
  } else if (entry >= known) {
    number(entry - known);
  }
  flag_short_loops();
}
