// For rows in the order of their parts: where each part begins, and how many groups its rows make.

// `numbers` is a word address in `input`, and the last two in `scratch`.
struct Parameters { numbers: u32, rows: u32, parts: u32, starts: u32, groups: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<u32>;

fn rows_before(part: u32) -> u32 {
    var low = 0u;
    var high = parameters.rows;
    while (low < high) {
        let middle = low + ((high - low) >> 1u);
        if (input[parameters.numbers + middle] < part) { low = middle + 1u; } else { high = middle; }
    }
    return low;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let part = invocation_index(invocation);
    if (part > parameters.parts) {
        return;
    }
    let start = rows_before(part);
    scratch[parameters.starts + part] = start;
    scratch[parameters.groups + part] = (rows_before(part + 1u) - start + GROUP_ROWS - 1u) / GROUP_ROWS;
}
