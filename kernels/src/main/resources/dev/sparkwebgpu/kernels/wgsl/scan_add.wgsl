// Completes a prefix sum: adds to each entry the sum of all blocks before its own.
struct Parameters { values: u32, count: u32, block_starts: u32, block_size: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let index = invocation_index(invocation);
    if (index <= parameters.count) {
        let start = scratch[parameters.block_starts + index / parameters.block_size];
        scratch[parameters.values + index] = u32_saturating_add(scratch[parameters.values + index], start);
    }
}
