// Each invocation writes one stretch of numbers in Parquet's hybrid of repeated and bit-packed runs. A stretch is six
// words: the address and the count of its page's numbers, their width, their shift within a word, the address to write
// to, and its first place.
struct Parameters { stretches: u32, count: u32, sizes: u32 }

// Above the width. Booleans have no runs.
const ONLY_BITS = 0x100u;
const MOST_GROUPS = 63u;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

struct Stretch { address: u32, count: u32, width: u32, shift: u32 }

fn number_at(stretch: Stretch, place: u32) -> u32 {
  if (place >= stretch.count) {
    return 0u;
  }
  return (scratch[stretch.address + place] >> stretch.shift) & ((1u << stretch.width) - 1u);
}

fn repeats_from(stretch: Stretch, first: u32, most: u32) -> u32 {
  let number = number_at(stretch, first);
  var end = first + 1u;
  while (end < min(first + most, stretch.count) && number_at(stretch, end) == number) {
    end++;
  }
  return end - first;
}

// Where a stretch ends and the next begins. It takes the rest of a run that it would otherwise cut in two.
fn boundary_near(page: Stretch, place: u32, marks: u32) -> u32 {
  if (place == 0u || place + 4u > page.count || (marks & ONLY_BITS) != 0u) {
    return min(place, page.count);
  }
  return place + select(0u, repeats_from(page, place, STRETCH), repeats_from(page, place - 4u, 8u) == 8u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let index = invocation_index(invocation);
  if (index >= parameters.count) {
    return;
  }
  let entry = parameters.stretches + index * 6u;
  let marks = scratch[entry + 2u];
  let page = Stretch(scratch[entry], scratch[entry + 1u], marks & 0xFFu, scratch[entry + 3u]);
  let stretch = Stretch(page.address, boundary_near(page, scratch[entry + 5u] + STRETCH, marks), page.width, page.shift);
  stream_address = scratch[entry + 4u];
  // Only the end of a page may pad a group of 8.
  let least_group = select(8u, 1u, stretch.count == page.count);
  var at = boundary_near(page, scratch[entry + 5u], marks);
  while (at < stretch.count) {
    var end = stretch.count;
    if ((marks & ONLY_BITS) == 0u) {
      let repeats = repeats_from(stretch, at, stretch.count);
      if (repeats >= 8u || at + repeats == stretch.count || at + least_group > stretch.count) {
        append_varint(repeats << 1u);
        append_bits(number_at(stretch, at), (stretch.width + 7u) & ~7u);
        at += repeats;
        continue;
      }
      end = at + 8u;
      while (end - at < MOST_GROUPS * 8u && end + least_group <= stretch.count && repeats_from(stretch, end, 8u) < 8u) {
        end += 8u;
      }
      append_bits(((end - at) >> 2u) | 1u, 8u);
    }
    for (; at < end; at++) {
      append_bits(number_at(stretch, at), stretch.width);
    }
  }
  scratch[parameters.sizes + index] = end_stream();
}
