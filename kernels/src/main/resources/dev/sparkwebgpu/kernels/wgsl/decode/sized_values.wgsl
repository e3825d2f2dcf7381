// Finds where the values of plain pages begin, when each follows its size in four bytes. A workgroup takes a page.
//
// Each invocation takes a stretch of the page, and guesses where its first size is. All then start again from where their
// neighbour ended, until all agree. Text seldom looks like a size, so that usually takes one round.
// `tags` is the address of each page's place among the tables.

struct Parameters { zeros: vec4<u32>, tags: u32, page_count: u32, tables: u32, flag: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

const NOWHERE = 0xFFFFFFFFu;

struct Page { start: u32, end: u32, count: u32, starts: u32 }

// Where each stretch's walk ended, and then the sums of their numbers of values.
var<workgroup> exits: array<u32, WORKGROUP_SIZE>;
var<workgroup> moves: atomic<u32>;
var<workgroup> sound_values: atomic<u32>;
var<workgroup> agreed: u32;

// The address after a value, or NOWHERE if it does not fit the page.
fn after_value(page: Page, at: u32) -> u32 {
  if (at + 4u > page.end) {
    return NOWHERE;
  }
  let size = scratch_bits(at * 8u, 32u);
  return select(NOWHERE, at + 4u + size, size <= page.end - at - 4u);
}

// The byte before a small size makes a size with it that also fits, so this takes the last of such neighbours.
fn guess(page: Page, stretch: vec2<u32>) -> u32 {
  var fitted = false;
  for (var at = stretch.x; at <= stretch.y; at++) {
    let fits = after_value(page, at) != NOWHERE;
    if (fitted && !fits) {
      return at - 1u;
    }
    fitted = fits;
  }
  return NOWHERE;
}

// Returns where the walk ended and how many values it passed. It lists their ends, if it is given the first one's index.
fn walk(page: Page, entry: u32, stop: u32, first: u32) -> vec2<u32> {
  var at = entry;
  var passed = 0u;
  while (at < stop) {
    at = after_value(page, at);
    if (at != NOWHERE) {
      passed++;
      if (first < page.count && first + passed <= page.count) {
        scratch[page.starts + first + passed] = at - page.start;
      }
    }
  }
  return vec2(at, passed);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  let local = invocation.local;
  var page = Page();
  if (workgroup_index(invocation) < parameters.page_count) {
    let table = parameters.tables + scratch[parameters.tags + workgroup_index(invocation)];
    page = Page(scratch[table + 1u], scratch[table + 1u] + scratch[table + 3u], scratch[table + 2u], scratch[table + 4u]);
  }
  let stretch = page.start + vec2(local, local + 1u) * (page.end - page.start) / WORKGROUP_SIZE;
  var entry = select(guess(page, stretch), page.start, local == 0u);
  var walked = walk(page, entry, stretch.y, NOWHERE);

  // Each round settles one more stretch at least.
  for (var turn = 0u; turn < WORKGROUP_SIZE; turn++) {
    exits[local] = walked.x;
    if (local == 0u) {
      atomicStore(&moves, 0u);
      atomicStore(&sound_values, NOWHERE);
    }
    workgroupBarrier();
    let given = exits[max(local, 1u) - 1u];
    if (local > 0u && given != NOWHERE && given != entry) {
      entry = given;
      walked = walk(page, entry, stretch.y, NOWHERE);
      atomicStore(&moves, 1u);
    }
    workgroupBarrier();
    if (local == 0u) {
      agreed = atomicLoad(&moves);
    }
    if (workgroupUniformLoad(&agreed) == 0u) {
      break;
    }
  }

  var passed = walked.y;
  for (var distance = 1u; distance < WORKGROUP_SIZE; distance *= 2u) {
    exits[local] = passed;
    workgroupBarrier();
    if (local >= distance) {
      passed += exits[local - distance];
    }
    workgroupBarrier();
  }
  // Some writers pad a page, so what follows its last value may be anything.
  if (walked.x == NOWHERE || local == WORKGROUP_SIZE - 1u) {
    atomicMin(&sound_values, passed);
  }
  workgroupBarrier();

  if (atomicLoad(&sound_values) < page.count) {
    scratch[0] = parameters.flag;
    // Kernels run before the flag is read, so they are given empty values.
    for (var index = local + 1u; index <= page.count; index += WORKGROUP_SIZE) {
      scratch[page.starts + index] = 4u * index;
    }
  } else {
    walk(page, entry, stretch.y, passed - walked.y);
  }
  if (local == 0u && page.count > 0u) {
    scratch[page.starts] = 0u;
  }
  if (loops_were_cut_short()) {
    scratch[0] = parameters.flag;
  }
}
