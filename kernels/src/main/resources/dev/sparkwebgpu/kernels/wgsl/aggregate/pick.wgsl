// Picks one row of each group, among those at which a column is not null: the first, the last, or that of its least or
// greatest value, and then one of equals. A pick is a row plus one, or 0 for none. It is replaced by
// compare-exchange only with a better row, so some invocation always makes progress.

struct Parameters {
  zeros: vec4<u32>,
  rows: u32, groups: u32, picks: u32, order: u32,
  column: vec4<u32>,
  is_float: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<atomic<u32>>;

var<workgroup> owners: array<atomic<u32>, PRIVATE_SLOTS>;
var<workgroup> private_picks: array<atomic<u32>, PRIVATE_SLOTS>;

fn is_better(pick: u32, other: u32) -> bool {
  return is_better_pick(parameters.order, parameters.column, parameters.is_float != 0u, pick, other);
}

fn offer_privately(slot: u32, pick: u32) {
  var held = atomicLoad(&private_picks[slot]);
  while (is_better(pick, held)) {
    let attempt = atomicCompareExchangeWeak(&private_picks[slot], held, pick);
    if (attempt.exchanged) {
      break;
    }
    held = attempt.old_value;
  }
}

fn offer_to_group(group: u32, pick: u32) {
  var held = atomicLoad(&scratch[parameters.picks + group]);
  while (is_better(pick, held)) {
    let attempt = atomicCompareExchangeWeak(&scratch[parameters.picks + group], held, pick);
    if (attempt.exchanged) {
      break;
    }
    held = attempt.old_value;
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
  for (var slot = invocation.local; slot < PRIVATE_SLOTS; slot += WORKGROUP_SIZE) {
    atomicStore(&owners[slot], 0u);
    atomicStore(&private_picks[slot], 0u);
  }
  workgroupBarrier();
  let tile = workgroup_index(invocation) * WORKGROUP_SIZE * ROWS_PER_INVOCATION;
  let end = min(tile + WORKGROUP_SIZE * ROWS_PER_INVOCATION, parameters.rows);
  for (var row = tile + invocation.local; row < end; row += WORKGROUP_SIZE) {
    if (cell_is_valid(parameters.column, row)) {
      let group = group_of(parameters.groups, row);
      if (owns_private_slot(group)) {
        offer_privately(group & (PRIVATE_SLOTS - 1u), row + 1u);
      } else {
        offer_to_group(group, row + 1u);
      }
    }
  }
  workgroupBarrier();
  for (var slot = invocation.local; slot < PRIVATE_SLOTS; slot += WORKGROUP_SIZE) {
    let owner = atomicLoad(&owners[slot]);
    if (owner != 0u) {
      offer_to_group(owner - 1u, atomicLoad(&private_picks[slot]));
    }
  }
  flag_short_loops();
}
