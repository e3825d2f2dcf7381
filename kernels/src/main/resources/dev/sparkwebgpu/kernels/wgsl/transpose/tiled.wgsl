// Transposes through workgroup memory, so that neighbouring invocations read neighbouring words and also write them.
// A workgroup moves one tile. Its x runs along the input's last axis, and its y along the output's last axis. Those two
// come first among the axes, with sizes and steps that count whole tiles.

struct OwnParameters {
    // A tile's width in cells, and the words that one of its columns can touch in the output, each as a divisor.
    width: vec4<u32>,
    column_words: vec4<u32>,
    // In elements: a tile, and the plane that it is cut from.
    tile: vec2<u32>,
    plane: vec2<u32>,
    // The cells between two rows in the input, two columns in the output, and two rows in `tile`.
    input_pitch: u32,
    output_pitch: u32,
    tile_pitch: u32,
    tiles_per_tensor: u32,
}

// Rows are padded to an odd number of elements, so that a column is spread over all memory banks.
var<workgroup> tile: array<u32, TILE_CELLS>;

// The remainder and the quotient of a small number. A real division for each cell would cost more than moving it.
fn divide(number: u32, divisor: vec4<u32>) -> vec2<u32> {
    let quotient = (number * divisor.y) >> divisor.z;
    return vec2(number - quotient * divisor.x, quotient);
}

// Past the plane's edge this reads the edge again. With no branch, all of an invocation's reads are in flight at once.
fn fetch(origin: u32, last: vec2<u32>, slot: u32) -> u32 {
    let at = min(divide(slot, parameters.own.width), last);
    return read_cell(origin + at.y * parameters.own.input_pitch + at.x);
}

fn keep(slot: u32, cell: u32) {
    let at = divide(slot, parameters.own.width);
    if (at.y < parameters.own.tile.y) { tile[at.y * parameters.own.tile_pitch + at.x] = cell; }
}

fn cell_of(column: u32, cell: u32) -> u32 {
    return tile[cell / PARTS * parameters.own.tile_pitch + column * PARTS + (cell & (PARTS - 1u))];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let tensor = workgroup_index(invocation) / parameters.own.tiles_per_tensor;
    if (!exists(tensor)) { return; }
    let index = workgroup_index(invocation) - tensor * parameters.own.tiles_per_tensor;
    let band = index / parameters.axes[0].x;
    let plane = band / parameters.axes[1].x;
    let place = vec2(index - band * parameters.axes[0].x, band - plane * parameters.axes[1].x);
    let origin = origin_of(tensor) + distance_of(plane, 2u)
        + place.x * parameters.axes[0].yz + place.y * parameters.axes[1].yz;
    let size = min(parameters.own.tile, parameters.own.plane - place * parameters.own.tile);

    load_tile(origin.x, vec2(size.x * PARTS, size.y) - 1u, invocation.local);
    workgroupBarrier();
    for (var slot = invocation.local; slot < size.x * parameters.own.column_words.x; slot += WORKGROUP_SIZE) {
        let at = divide(slot, parameters.own.column_words);
        write_word(at.y, origin.y + at.y * parameters.own.output_pitch, size.y * PARTS, at.x);
    }
}
