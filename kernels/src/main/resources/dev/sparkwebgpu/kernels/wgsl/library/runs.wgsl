// Sequences of small numbers, as runs in `scratch`. For each run, `starts` has the place of its first number, and
// `details` has two words: a payload, then its tag, its kind and its width in bits.

const RUN_PACKED = 1u;
const RUN_COUNTING = 2u;

struct Runs { starts: u32, details: u32, count: u32 }

struct Tagged { number: u32, tag: u32 }

// From 1 to 32 bits, at any bit of the buffer.
fn scratch_bits(bit: u32, width: u32) -> u32 {
  let shift = bit & 31u;
  var bits = scratch[bit >> 5u] >> shift;
  if (shift + width > 32u) {
    bits |= scratch[(bit >> 5u) + 1u] << (32u - shift);
  }
  return bits & (0xFFFFFFFFu >> (32u - width));
}

fn run_number(runs: Runs, place: u32) -> Tagged {
  let run = segment_of(runs.starts, runs.count, place);
  let offset = place - scratch[runs.starts + run];
  let detail = scratch[runs.details + 2u * run + 1u];
  let kind = (detail >> 6u) & 3u;
  var number = scratch[runs.details + 2u * run];
  if (kind == RUN_PACKED) {
    number = scratch_bits(number + offset * (detail & 63u), detail & 63u);
  } else if (kind == RUN_COUNTING) {
    number = offset;
  }
  return Tagged(number, detail >> 8u);
}

fn bitmap_has(bits: u32, item: u32) -> bool {
  return scratch_bits((bits << 5u) + item, 1u) != 0u;
}

// How many bits are set before an item's.
fn bitmap_rank(bits: u32, ranks: u32, item: u32) -> u32 {
  return scratch[ranks + (item >> 5u)] + countOneBits(scratch[bits + (item >> 5u)] & ((1u << (item & 31u)) - 1u));
}
