// Values of a materialized column, for kernels that serve every type. A `Column` is the word addresses of its validity
// and of its values or offsets, the byte address of its text, and the bits of a value, which are 0 for text.

alias Column = vec4<u32>;

fn cell_is_valid(column: Column, row: u32) -> bool {
  return column.x == 0u || input_bits(column.x, row, 1u) != 0;
}

// A value of fixed width, with its sign extended to 128 bits. True is 1.
fn cell_words(column: Column, row: u32) -> vec4<u32> {
  let bits = column.w;
  if (bits == 128u) {
    let at = column.y + row * 4u;
    return vec4(input[at], input[at + 1u], input[at + 2u], input[at + 3u]);
  }
  if (bits == 64u) {
    let high = input[column.y + row * 2u + 1u];
    return vec4(input[column.y + row * 2u], high, vec2(sign_fill(high)));
  }
  let word = bitcast<u32>(input_bits(column.y, row, bits)) & select(0xFFFFFFFFu, 1u, bits == 1u);
  return vec4(word, vec3(sign_fill(word)));
}

fn sign_fill(word: u32) -> u32 {
  return 0u - (word >> 31u);
}

// The address and the size of a text. One invocation walks it, so a long one is flagged, and cut.
fn cell_text(column: Column, row: u32) -> vec2<u32> {
  let start = input[column.y + row];
  let size = input[column.y + row + 1u] - start;
  if (size > LONGEST_TEXT) {
    atomicOr(&scratch[0], TOO_LONG);
  }
  return vec2(column.z + start, min(size, LONGEST_TEXT));
}

// Up to four bytes of a text, from any place in it, with zeros past its end.
fn cell_text_word(text: vec2<u32>, at: u32) -> u32 {
  let address = text.x + at;
  let shift = (address & 3u) * 8u;
  let word = (input[address >> 2u] >> shift) | ((input[(address >> 2u) + 1u] << 1u) << (31u - shift));
  return word & (0xFFFFFFFFu >> (32u - 8u * min(text.y - at, 4u)));
}

// The first place at which two texts may differ, as a multiple of 4, or else at least the size of the shorter.
fn cell_texts_agree_until(a: vec2<u32>, b: vec2<u32>) -> u32 {
  var at = 0u;
  while (at < min(a.y, b.y) && cell_text_word(a, at) == cell_text_word(b, at)) {
    at += 4u;
  }
  return at;
}

// Words that sort, unsigned and from the last, as Spark sorts the value.
fn cell_sort_key(column: Column, is_float: bool, row: u32) -> vec4<u32> {
  let words = cell_words(column, row);
  if (!is_float) {
    return words ^ vec4(0u, 0u, 0u, 0x80000000u);
  }
  let is_double = column.w == 64u;
  let low = select(0u, words.x, is_double);
  let high = select(words.x, words.y, is_double) & 0x7FFFFFFFu;
  let infinity = select(0x7F800000u, 0x7FF00000u, is_double);
  if (high > infinity || (high == infinity && low != 0u)) {
    return vec4(0u, 0u, 0u, 2u);
  }
  if (words.w != 0u && (high | low) != 0u) {
    return vec4(~low, ~high, 0u, 0u);
  }
  return vec4(low, high, 0u, 1u);
}

fn reversed_bytes(word: u32) -> u32 {
  return (word << 24u) | ((word & 0xFF00u) << 8u) | ((word >> 8u) & 0xFF00u) | (word >> 24u);
}

// Two words that differ as the rows' values do, or that are equal if those are.
fn cell_difference(column: Column, is_float: bool, a: u32, b: u32) -> vec2<u32> {
  if (column.w == 0u) {
    let first = cell_text(column, a);
    let second = cell_text(column, b);
    let at = cell_texts_agree_until(first, second);
    if (at >= min(first.y, second.y)) {
      return vec2(first.y, second.y);
    }
    return vec2(reversed_bytes(cell_text_word(first, at)), reversed_bytes(cell_text_word(second, at)));
  }
  return sort_keys_difference(cell_sort_key(column, is_float, a), cell_sort_key(column, is_float, b));
}

fn sort_keys_difference(first: vec4<u32>, second: vec4<u32>) -> vec2<u32> {
  var pair = vec2(first.x, second.x);
  pair = select(pair, vec2(first.y, second.y), first.y != second.y);
  pair = select(pair, vec2(first.z, second.z), first.z != second.z);
  return select(pair, vec2(first.w, second.w), first.w != second.w);
}

fn flag_short_loops() {
  if (loops_were_cut_short()) {
    atomicOr(&scratch[0], TOO_LONG);
  }
}

// The number of a row's group. `groups` is 0 where there are no keys.
fn group_of(groups: u32, row: u32) -> u32 {
  if (groups == 0u) {
    return 0u;
  }
  return atomicLoad(&scratch[groups + row]);
}

// A workgroup keeps private accumulators for the first groups that it meets, so that few groups, or one hot key among
// many, do not all contend for one word of device memory. An owner is a group's number plus one.
fn owns_private_slot(group: u32) -> bool {
  let slot = group & (PRIVATE_SLOTS - 1u);
  var owner = atomicLoad(&owners[slot]);
  if (owner == 0u) {
    let attempt = atomicCompareExchangeWeak(&owners[slot], 0u, group + 1u);
    owner = select(attempt.old_value, group + 1u, attempt.exchanged);
  }
  return owner == group + 1u;
}
