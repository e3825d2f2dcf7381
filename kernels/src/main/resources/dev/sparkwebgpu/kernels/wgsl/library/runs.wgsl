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
  return number_in_run(runs, segment_of(runs.starts, runs.count, place), place);
}

fn number_in_run(runs: Runs, run: u32, place: u32) -> Tagged {
  let offset = place - scratch[runs.starts + run];
  let detail = scratch[runs.details + 2u * run + 1u];
  let kind = (detail >> 6u) & 3u;
  var number = scratch[runs.details + 2u * run];
  if (kind == RUN_PACKED) {
    number = scratch_bits(number + offset * (detail & 63u), detail & 63u);
  } else if (kind == RUN_COUNTING) {
    number += offset;
  }
  return Tagged(number, detail >> 8u);
}

// A tag has a bit for each level that its numbers can mean. With the tag 0, a number is its own level.
fn is_level_from(stored: Tagged, least: u32) -> bool {
  return stored.number >= select(countOneBits(stored.tag & ((1u << least) - 1u)), least, stored.tag == 0u);
}

// A bit for each of 1 to 32 numbers, which is set if its level is at least `least`.
fn levels_from(runs: Runs, first: u32, count: u32, least: u32) -> u32 {
  var run = segment_of(runs.starts, runs.count, first);
  var word = 0u;
  var done = 0u;
  while (done < count) {
    var end = count;
    if (run + 1u < runs.count) {
      end = min(scratch[runs.starts + run + 1u] - first, count);
    }
    let detail = scratch[runs.details + 2u * run + 1u];
    let is_packed = ((detail >> 6u) & 3u) == RUN_PACKED;
    let is_bitmap = is_packed && (detail & 63u) == 1u;
    let taken = select(end - done, 1u, is_packed && !is_bitmap);
    var bits = 0u;
    if (is_bitmap) {
      let ones = scratch_bits(scratch[runs.details + 2u * run] + first + done - scratch[runs.starts + run], taken);
      bits = select(0u, ones, is_level_from(Tagged(1u, detail >> 8u), least))
        | select(0u, ~ones, is_level_from(Tagged(0u, detail >> 8u), least));
    } else if (is_level_from(number_in_run(runs, run, first + done), least)) {
      bits = 0xFFFFFFFFu;
    }
    word |= (bits & (0xFFFFFFFFu >> (32u - taken))) << done;
    done += taken;
    run += u32(done == end);
  }
  return word;
}

fn bitmap_has(bits: u32, item: u32) -> bool {
  return scratch_bits((bits << 5u) + item, 1u) != 0u;
}

// How many bits are set before an item's.
fn bitmap_rank(bits: u32, ranks: u32, item: u32) -> u32 {
  return scratch[ranks + (item >> 5u)] + countOneBits(scratch[bits + (item >> 5u)] & ((1u << (item & 31u)) - 1u));
}
