// An exclusive prefix sum within each block of `scratch`, in place. A block is ITEMS words for each invocation of one
// workgroup. Entry `count` counts as 0, so it receives the total. Sums stop at the largest u32 instead of wrapping.
struct Parameters { values: u32, count: u32, block_totals: u32, blocks: u32 }

const ITEMS = 8u;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;

var<workgroup> sums: array<u32, WORKGROUP_SIZE>;

fn item(index: u32) -> u32 {
    if (index >= parameters.count) { return 0u; }
    return scratch[parameters.values + index];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let first = invocation_index(invocation) * ITEMS;
    var sum = 0u;
    for (var index = first; index < first + ITEMS; index++) {
        sum = u32_saturating_add(sum, item(index));
    }
    sums[invocation.local] = sum;
    for (var distance = 1u; distance < WORKGROUP_SIZE; distance *= 2u) {
        workgroupBarrier();
        if (invocation.local >= distance) { sum = u32_saturating_add(sum, sums[invocation.local - distance]); }
        workgroupBarrier();
        sums[invocation.local] = sum;
    }
    workgroupBarrier();

    var before = 0u;
    if (invocation.local > 0u) { before = sums[invocation.local - 1u]; }
    for (var index = first; index < first + ITEMS && index <= parameters.count; index++) {
        let value = item(index);
        scratch[parameters.values + index] = before;
        before = u32_saturating_add(before, value);
    }
    let block = workgroup_index(invocation);
    if (invocation.local == WORKGROUP_SIZE - 1u && block < parameters.blocks) {
        scratch[parameters.block_totals + block] = sum;
    }
}
