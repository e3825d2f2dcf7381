// Finds one end of each row's RANGE frame, by a binary search for the row's limit among the keys of its partition.

struct Parameters {
    zeros: vec4<u32>,
    keys: vec4<u32>,
    limits: vec4<u32>,
    rows: u32, numbers: u32, starts: u32, places: u32,
    side: u32, flag: u32, is_float: u32, descending: u32,
    nulls_first: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<atomic<u32>>;

// Two words that differ as a value's place in the window's order does from that of a row's limit.
fn against_limit(column: Column, other: u32, row: u32) -> vec2<u32> {
    let valid = vec2(cell_is_valid(column, other), cell_is_valid(parameters.limits, row));
    if (!all(valid)) {
        return select(vec2<u32>(valid).yx, vec2<u32>(valid), parameters.nulls_first != 0u);
    }
    let is_float = parameters.is_float != 0u;
    let pair = sort_keys_difference(cell_sort_key(column, is_float, other), cell_sort_key(parameters.limits, is_float, row));
    return select(pair, pair.yx, parameters.descending != 0u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let row = invocation_index(invocation);
    if (row >= parameters.rows) {
        return;
    }
    let start = parameters.starts + atomicLoad(&scratch[parameters.numbers + row]);
    var low = atomicLoad(&scratch[start]);
    var high = atomicLoad(&scratch[start + 1u]);
    // Spark never moves a frame back, as a limit that has wrapped or crossed a change of clocks would.
    if (row > low) {
        let earlier = against_limit(parameters.limits, row - 1u, row);
        if (earlier.x > earlier.y) {
            atomicOr(&scratch[0], parameters.flag);
        }
    }
    while (low < high) {
        let middle = low + ((high - low) >> 1u);
        let pair = against_limit(parameters.keys, middle, row);
        if (pair.x < pair.y || (pair.x == pair.y && parameters.side == 1u)) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    atomicStore(&scratch[parameters.places + row], low);
}
