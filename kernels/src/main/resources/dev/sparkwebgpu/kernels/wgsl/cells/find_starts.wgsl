// Given the number of each place's segment, stores the place at which each segment starts, and then the end of the last.

struct Parameters { rows: u32, numbers: u32, starts: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let place = invocation_index(invocation);
    if (place >= parameters.rows) {
        return;
    }
    let number = scratch[parameters.numbers + place];
    if (place == 0u || scratch[parameters.numbers + max(place, 1u) - 1u] != number) {
        scratch[parameters.starts + number] = place;
    }
    if (place + 1u == parameters.rows) {
        scratch[parameters.starts + number + 1u] = parameters.rows;
    }
}
