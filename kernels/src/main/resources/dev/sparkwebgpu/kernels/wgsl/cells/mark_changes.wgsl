// Marks each place whose row differs in one key from the row at the next place. Values that sort alike do not differ.

struct Parameters {
    zeros: vec4<u32>,
    column: vec4<u32>,
    is_float: u32,
    rows: u32,
    // The address of the row at each place, or 0 if the rows lie in their order.
    order: u32,
    marks: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<atomic<u32>>;

fn row_at(place: u32) -> u32 {
    if (parameters.order == 0u) {
        return place;
    }
    return atomicLoad(&scratch[parameters.order + place]);
}

fn differ(a: u32, b: u32) -> bool {
    let column = parameters.column;
    if (!cell_is_valid(column, a) || !cell_is_valid(column, b)) {
        return cell_is_valid(column, a) != cell_is_valid(column, b);
    }
    let pair = cell_difference(column, parameters.is_float != 0u, a, b);
    return pair.x != pair.y;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let place = invocation_index(invocation);
    if (place < parameters.rows - 1u) {
        if (differ(row_at(place), row_at(place + 1u))) {
            atomicStore(&scratch[parameters.marks + place], 1u);
        }
        flag_short_loops();
    }
}
