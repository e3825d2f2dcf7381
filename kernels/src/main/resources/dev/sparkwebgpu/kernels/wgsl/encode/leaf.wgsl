// Turns one leaf of an Arrow column into Parquet's levels and PLAIN values. A slot is one entry of the levels: a value,
// a null at some depth, or an empty list.
struct Parameters {
  zeros: vec4<u32>,
  leaf: Column,
  values: Plain,
  step: u32, count: u32, first_node: u32, nodes: u32,
  // `row_slots` and `ranks` are prefix sums, of each row's slots and of the slots that have a value.
  rows: u32, row_slots: u32, levels: u32, ranks: u32,
  form: u32, sources: u32, earliest_low: u32, earliest_high: u32,
  // For the column and each part down to the leaf: its validity, a list's offsets, the sums of the slots of that list's
  // elements, and whether it is optional.
  path: array<vec4<u32>, MOST_DEPTH>,
}

const COUNT_SLOTS = 0u;
const WRITE_LEVELS = 1u;
const WRITE_VALUES = 2u;
const NO_VALUE = 0xFFFFFFFFu;
const JULIAN_DAY_OF_1970 = 2440588li;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<atomic<u32>>;

fn slots_beneath(index: u32) -> u32 {
  for (var depth = parameters.first_node; depth < parameters.nodes; depth++) {
    let node = parameters.path[depth];
    if (!cell_is_valid(node, index)) {
      break;
    }
    if (node.y != 0u) {
      return max(sum_before(node.z, input[node.y + index + 1u]) - sum_before(node.z, input[node.y + index]), 1u);
    }
  }
  return 1u;
}

// The index of a slot's value in the leaf, and its levels: the repetition above the definition.
fn located(slot: u32) -> vec2<u32> {
  var index = holder_of(parameters.row_slots, 0u, parameters.rows, slot);
  var rest = slot - sum_before(parameters.row_slots, index);
  var definition = 0u;
  var repetition = 0u;
  var lists = 0u;
  for (var depth = 0u; depth < parameters.nodes; depth++) {
    let node = parameters.path[depth];
    if (!cell_is_valid(node, index)) {
      if (node.w == 0u) {
        atomicOr(&scratch[0], BAD_VALUE);
      }
      index = NO_VALUE;
      break;
    }
    definition += node.w;
    if (node.y != 0u) {
      let start = input[node.y + index];
      let end = input[node.y + index + 1u];
      if (start == end) {
        index = NO_VALUE;
        break;
      }
      definition++;
      lists++;
      let item = sum_before(node.z, start) + rest;
      index = holder_of(node.z, start, end, item);
      rest = item - sum_before(node.z, index);
      repetition = select(lists, repetition, index == start);
    }
  }
  return vec2(index, (repetition << 16u) | definition);
}

fn stored_words(words: vec4<u32>) -> vec4<u32> {
  let value = i64_of(words.x, words.y);
  if (value < i64_of(parameters.earliest_low, parameters.earliest_high)) {
    atomicOr(&scratch[0], BAD_VALUE);
  }
  if (parameters.form == MILLIS) {
    return vec4(i64_words(i64_floor_divide(value, 1000li)), 0u, 0u);
  }
  if (parameters.form == INT96) {
    let micros = value + JULIAN_DAY_OF_1970 * MICROS_PER_DAY;
    let day = i64_divide(micros, MICROS_PER_DAY);
    return vec4(i64_words((micros - day * MICROS_PER_DAY) * 1000li), i64_words(day));
  }
  // Java's writer gives every NaN the same bits.
  if (parameters.form == FLOATING) {
    let is_nan = select(double_is_nan(u64_of(words.x, words.y)), float_is_nan(words.x), parameters.values.y == 4u);
    return select(words, select(vec4(0u, 0x7FF80000u, 0u, 0u), vec4(0x7FC00000u), parameters.values.y == 4u), is_nan);
  }
  return words;
}

fn write_value(index: u32, rank: u32) {
  let width = parameters.values.y;
  if (parameters.form == SIZED) {
    let text = cell_text(parameters.leaf, index);
    atomicStore(&scratch[parameters.sources + rank], text.x);
    atomicStore(&scratch[parameters.values.z + rank], 4u + text.y);
    return;
  }
  var words = stored_words(cell_words(parameters.leaf, index));
  let start = parameters.values.x * 4u + rank * width;
  if (parameters.form == BIG_ENDIAN) {
    for (var at = 0u; at < width; at++) {
      merge_word(start + width - 1u - at, (words[at >> 2u] >> ((at & 3u) * 8u)) & 0xFFu);
    }
    return;
  }
  for (var word = 0u; word < (width >> 2u); word++) {
    atomicStore(&scratch[(start >> 2u) + word], words[word]);
  }
}

// One word of the texts, each of which follows its size. The work is then even, however long they are.
fn write_text_word(index: u32) {
  let offsets = parameters.values.z;
  let values = loaded(parameters.ranks + sum_before(parameters.row_slots, parameters.rows));
  let total = loaded(offsets + values);
  if (index * 4u >= total) {
    return;
  }
  var value = holder_of(offsets, 0u, values, index * 4u);
  var word = 0u;
  for (var at = index * 4u; at < min(index * 4u + 4u, total); at++) {
    value += u32(at >= loaded(offsets + value + 1u));
    let place = at - loaded(offsets + value);
    var byte = 0u;
    if (place < 4u) {
      byte = (loaded(offsets + value + 1u) - loaded(offsets + value) - 4u) >> (place * 8u);
    } else {
      let source = loaded(parameters.sources + value) + place - 4u;
      byte = input[source >> 2u] >> ((source & 3u) * 8u);
    }
    word |= (byte & 0xFFu) << ((at & 3u) * 8u);
  }
  atomicStore(&scratch[parameters.values.x + index], word);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = invocation_index(invocation);
  if (index >= parameters.count) {
    return;
  }
  if (parameters.step == COUNT_SLOTS) {
    atomicStore(&scratch[parameters.row_slots + index], slots_beneath(index));
  } else if (parameters.step > WRITE_VALUES) {
    write_text_word(index);
  } else if (index < sum_before(parameters.row_slots, parameters.rows)) {
    let slot = located(index);
    if (parameters.step == WRITE_LEVELS) {
      atomicStore(&scratch[parameters.levels + index], slot.y);
      atomicStore(&scratch[parameters.ranks + index], u32(slot.x != NO_VALUE));
    } else if (slot.x != NO_VALUE) {
      write_value(slot.x, loaded(parameters.ranks + index));
    }
  }
}
