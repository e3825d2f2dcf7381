// One pass of a stable sort of row numbers. The first pass ranks each row within a short run. Each later one merges
// pairs of runs: an invocation finds by binary search where its part of the result begins in both, and merges from there.

struct Key { column: vec4<u32>, is_float: u32, descending: u32, nulls_first: u32 }

struct Parameters {
    zeros: vec4<u32>,
    rows: u32,
    width: u32,
    source: u32,
    destination: u32,
    key_count: u32,
    wanted: u32,
    padding: vec2<u32>,
    keys: array<Key, MOST_KEYS>,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<atomic<u32>>;

// No two rows tie: the earlier of equals comes first.
fn precedes(a: u32, b: u32) -> bool {
    for (var index = 0u; index < parameters.key_count; index++) {
        let key = parameters.keys[index];
        let valid = cell_is_valid(key.column, a);
        if (valid != cell_is_valid(key.column, b)) {
            return valid != (key.nulls_first != 0u);
        }
        if (valid) {
            let pair = cell_difference(key.column, key.is_float != 0u, a, b);
            if (pair.x != pair.y) {
                return (pair.x < pair.y) != (key.descending != 0u);
            }
        }
    }
    return a < b;
}

fn row_at(place: u32) -> u32 {
    return atomicLoad(&scratch[parameters.source + place]);
}

fn rank_in_run(row: u32) {
    let first = row & ~(FIRST_WIDTH - 1u);
    var place = first;
    for (var other = first; other < min(first + FIRST_WIDTH, parameters.rows); other++) {
        place += u32(precedes(other, row));
    }
    atomicStore(&scratch[parameters.destination + place], row);
}

fn merge_from(first: u32) {
    let start = first & ~(2u * parameters.width - 1u);
    // The first places of a merge come from as many first places of each run.
    if (first - start >= parameters.wanted) {
        return;
    }
    let middle = min(start + parameters.width, parameters.rows);
    let end = min(middle + parameters.width, parameters.rows);
    // At any place of the result, `left + right` is that place plus `middle`.
    var left = max(start, first - min(first, end - middle));
    var high = min(first, middle);
    while (left < high) {
        let tried = (left + high) >> 1u;
        if (precedes(row_at(tried), row_at(first + middle - tried - 1u))) {
            left = tried + 1u;
        } else {
            high = tried;
        }
    }
    for (var place = first; place < min(first + 2u * FIRST_WIDTH, end); place++) {
        let right = place + middle - left;
        var takes_left = right >= end;
        if (left < middle && right < end) {
            takes_left = precedes(row_at(left), row_at(right));
        }
        atomicStore(&scratch[parameters.destination + place], row_at(select(right, left, takes_left)));
        left += u32(takes_left);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let index = invocation_index(invocation);
    if (parameters.width == 0u) {
        if (index < parameters.rows) {
            rank_in_run(index);
        }
    } else if (index * 2u * FIRST_WIDTH < parameters.rows) {
        merge_from(index * 2u * FIRST_WIDTH);
    }
    flag_short_loops();
}
