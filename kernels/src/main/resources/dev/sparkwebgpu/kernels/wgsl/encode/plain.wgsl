// A leaf's values in Parquet's PLAIN encoding, end to end in scratch. A `Plain` is the word address of the bytes, the
// width of a value or 0 for text, and the address of each text's offset. A `Bytes` is a byte address and a size.
// The kernel declares `loaded`, which reads a word of scratch.
alias Plain = vec4<u32>;
alias Bytes = vec2<u32>;

// An entry of a prefix sum. With no address, each count is 1.
fn sum_before(sums: u32, index: u32) -> u32 {
  if (sums == 0u) {
    return index;
  }
  return loaded(sums + index);
}

// The last index from `first` and before `end` whose sum is at most `item`.
fn holder_of(sums: u32, first: u32, end: u32, item: u32) -> u32 {
  if (sums == 0u) {
    return item;
  }
  var low = first;
  var high = end;
  while (high - low > 1u) {
    let middle = low + ((high - low) >> 1u);
    if (loaded(sums + middle) <= item) { low = middle; } else { high = middle; }
  }
  return low;
}

fn plain_offset(values: Plain, index: u32) -> u32 {
  return sum_before(values.z, index) * max(values.y, 1u);
}

fn plain_value(values: Plain, index: u32) -> Bytes {
  let start = plain_offset(values, index);
  return vec2(values.x * 4u + start, plain_offset(values, index + 1u) - start);
}

// Up to four bytes from any place, with zeros past the end.
fn plain_word(bytes: Bytes, at: u32) -> u32 {
  let address = bytes.x + at;
  let shift = (address & 3u) * 8u;
  let word = (loaded(address >> 2u) >> shift) | ((loaded((address >> 2u) + 1u) << 1u) << (31u - shift));
  return word & (0xFFFFFFFFu >> (32u - 8u * min(bytes.y - at, 4u)));
}

// The first place at which two values may differ, as a multiple of 4, or else at least the size of the shorter.
fn plain_agree_until(a: Bytes, b: Bytes) -> u32 {
  var at = 0u;
  while (at < min(a.y, b.y) && plain_word(a, at) == plain_word(b, at)) {
    at += 4u;
  }
  return at;
}
