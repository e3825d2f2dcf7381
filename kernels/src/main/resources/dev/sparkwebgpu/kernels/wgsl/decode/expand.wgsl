// One workgroup for each page turns it into a table of plain values. A page is six words: its table's tag, the byte
// address of its bytes, the address of its miniblocks, the values in each, and the two words of its first value. With
// no miniblocks it has split streams: the first bytes of all values, then their second bytes, and so on.
// A miniblock is the offset of its packed differences, their width, and the two words that are added to each.
struct Parameters { zeros: vec4<u32>, directory: u32, pages: u32, tables: u32, flag: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

var<workgroup> sums: array<vec2<u32>, WORKGROUP_SIZE>;

fn difference_at(page: u32, index: u32) -> u64 {
  if (index == 0u) {
    return u64_of(scratch[page + 4u], scratch[page + 5u]);
  }
  let number = (index - 1u) / scratch[page + 3u];
  let block = scratch[page + 2u] + 4u * number;
  let width = scratch[block + 1u];
  let bit = (scratch[page + 1u] + scratch[block]) * 8u + (index - 1u - number * scratch[page + 3u]) * width;
  var words = vec2(0u);
  if (width > 0u) {
    words.x = scratch_bits(bit, min(width, 32u));
  }
  if (width > 32u) {
    words.y = scratch_bits(bit + 32u, width - 32u);
  }
  return u64_of(words.x, words.y) + u64_of(scratch[block + 2u], scratch[block + 3u]);
}

fn joined_word(page: u32, count: u32, width: u32, index: u32) -> u32 {
  var word = 0u;
  for (var at = index * 4u; at < min(index * 4u + 4u, count * width); at++) {
    let value = at / width;
    word |= scratch_bits((scratch[page + 1u] + (at - value * width) * count + value) * 8u, 8u) << ((at & 3u) * 8u);
  }
  return word;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let page = parameters.directory + 6u * min(workgroup_index(invocation), parameters.pages - 1u);
  let table = parameters.tables + scratch[page];
  let output = scratch[table + 1u] >> 2u;
  let count = select(0u, scratch[table + 2u], workgroup_index(invocation) < parameters.pages);
  let width = scratch[table + 3u];
  let differences = select(count, 0u, scratch[page + 2u] == 0u);
  let share = (differences + WORKGROUP_SIZE - 1u) / WORKGROUP_SIZE;
  let first = min(invocation.local * share, differences);
  let end = min(first + share, differences);
  var sum = 0lu;
  for (var index = first; index < end; index++) {
    sum += difference_at(page, index);
  }
  sums[invocation.local] = u64_words(sum);
  workgroupBarrier();
  sum = 0lu;
  for (var before = 0u; before < invocation.local && first < end; before++) {
    sum += u64_of(sums[before].x, sums[before].y);
  }
  for (var index = first; index < end; index++) {
    sum += difference_at(page, index);
    scratch[output + index * (width >> 2u)] = u32(sum);
    if (width == 8u) {
      scratch[output + index * 2u + 1u] = u32(sum >> 32u);
    }
  }
  for (var index = invocation.local; index * 4u < (count - differences) * width; index += WORKGROUP_SIZE) {
    scratch[output + index] = joined_word(page, count, width, index);
  }
  if (loops_were_cut_short()) {
    scratch[0] = parameters.flag;
  }
}
