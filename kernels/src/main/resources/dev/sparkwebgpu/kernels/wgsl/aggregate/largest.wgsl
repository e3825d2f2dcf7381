// Each invocation writes the largest of its share of a column of longs, or 0 if none is larger.
struct Parameters { values: u32, rows: u32, shares: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<vec2<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let share = invocation_index(invocation);
    if (share >= parameters.shares) {
        return;
    }
    var largest = vec2(0u);
    for (var row = share; row < parameters.rows; row += parameters.shares) {
        let value = vec2(input[parameters.values + 2u * row], input[parameters.values + 2u * row + 1u]);
        if (i32(value.y) > i32(largest.y) || (value.y == largest.y && value.x > largest.x)) {
            largest = value;
        }
    }
    output[share] = largest;
}
