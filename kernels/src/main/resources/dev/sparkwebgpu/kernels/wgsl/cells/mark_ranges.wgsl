// Given rows in the order of their groups, stores at each group's first row where the group starts and ends.

struct Parameters { rows: u32, firsts: u32, order: u32, ranges: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

fn first_at(place: u32) -> u32 {
    return scratch[parameters.firsts + scratch[parameters.order + place]];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let place = invocation_index(invocation);
    if (place >= parameters.rows) {
        return;
    }
    let first = first_at(place);
    if (place == 0u || first_at(max(place, 1u) - 1u) != first) {
        scratch[parameters.ranges + 2u * first] = place;
    }
    if (place + 1u == parameters.rows || first_at(min(place + 1u, parameters.rows - 1u)) != first) {
        scratch[parameters.ranges + 2u * first + 1u] = place + 1u;
    }
}
