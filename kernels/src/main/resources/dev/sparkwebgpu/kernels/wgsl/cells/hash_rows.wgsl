// Finds each row's slot in a hash table. A slot holds the complement of the first row that has its keys, or 0. Keys
// are compared in the input, which does not change, so no invocation waits for another.

struct Parameters {
  zeros: vec4<u32>,
  rows: u32, table: u32, mask: u32, slots: u32,
  key_count: u32,
    // The address of a column of hashes, or 0 to compute them.
    hashes: u32,
  keys: array<vec4<u32>, MOST_KEYS>,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<atomic<u32>>;

fn hash_of(row: u32) -> u32 {
  if (parameters.hashes != 0u) {
        return input[parameters.hashes + row];
    }
    var state = 0x9E3779B9u;
    for (var key = 0u; key < parameters.key_count; key++) {
    let column = parameters.keys[key];
    if (!cell_is_valid(column, row)) {
      state = murmur_mix(state, 0x7F4A7C15u);
    } else if (column.w == 0u) {
      let text = cell_text(column, row);
      state = murmur_mix(state, text.y);
      for (var at = 0u; at < text.y; at += 4u) {
        state = murmur_mix(state, cell_text_word(text, at));
      }
    } else {
      let words = cell_words(column, row);
      state = murmur_mix(murmur_mix(murmur_mix(murmur_mix(state, words.x), words.y), words.z), words.w);
    }
  }
  return murmur_finish(state, 0u);
}

// Keys are compared by their bits, as in Spark, whose optimizer has already normalised zeros and NaNs.
fn same_cell(column: Column, a: u32, b: u32) -> bool {
  if (!cell_is_valid(column, a) || !cell_is_valid(column, b)) {
    return cell_is_valid(column, a) == cell_is_valid(column, b);
  }
  if (column.w != 0u) {
    return all(cell_words(column, a) == cell_words(column, b));
  }
  let first = cell_text(column, a);
  let second = cell_text(column, b);
  if (first.y != second.y) {
    return false;
  }
  return cell_texts_agree_until(first, second) >= first.y;
}

fn same_keys(a: u32, b: u32) -> bool {
  for (var key = 0u; key < parameters.key_count; key++) {
    if (!same_cell(parameters.keys[key], a, b)) {
      return false;
    }
  }
  return true;
}

fn slot_of(row: u32) -> u32 {
  var slot = hash_of(row) & parameters.mask;
  loop {
    var holder = atomicLoad(&scratch[parameters.table + slot]);
    if (holder == 0u) {
      let attempt = atomicCompareExchangeWeak(&scratch[parameters.table + slot], 0u, ~row);
      if (attempt.exchanged) {
        break;
      }
      holder = attempt.old_value;
    }
    // A weak exchange can fail with the slot still empty.
    if (holder != 0u) {
      if (same_keys(row, ~holder)) {
        if (row < ~holder) {
          atomicMax(&scratch[parameters.table + slot], ~row);
        }
        break;
      }
      slot = (slot + 1u) & parameters.mask;
    }
  }
  return slot;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let row = invocation_index(invocation);
  if (row < parameters.rows) {
    atomicStore(&scratch[parameters.slots + row], slot_of(row));
    flag_short_loops();
  }
}
