// What the transposing kernels share. They move cells: a cell is one word of an element of 32 bits or more, which has
// PARTS of them, or a whole narrower element, of which PER_WORD fill a word.

struct Parameters {
    // The word addresses of the first input element and the first output element.
    input: u32,
    output: u32,
    tensors: u32,
    // The number of cells in each tensor.
    cells: u32,
    // Whether `rows` places each tensor, and the addresses there of its first input element and its output offsets.
    placed: u32,
    starts: u32,
    offsets: u32,
    rank: u32,
    // From the innermost axis outwards: its size, and the cells of a step along it in the input and in the output.
    axes: array<vec4<u32>, MOST_AXES>,
    own: OwnParameters,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read> rows: array<u32>;

// Whether there is a tensor of this number. A null row has none.
fn exists(tensor: u32) -> bool {
    if (tensor >= parameters.tensors) { return false; }
    if (parameters.placed == 0u) { return true; }
    return rows[parameters.offsets + tensor] != rows[parameters.offsets + tensor + 1u];
}

// A tensor's first cell in the input and in the output.
fn origin_of(tensor: u32) -> vec2<u32> {
    if (parameters.placed == 0u) { return vec2(tensor * parameters.cells); }
    return vec2(rows[parameters.starts + tensor], rows[parameters.offsets + tensor]) * PARTS;
}

// The distance in the input and in the output that an index stands for, when it counts along the axes from `first` on.
fn distance_of(index: u32, first: u32) -> vec2<u32> {
    var left = index;
    var cells = vec2(0u);
    for (var number = first; number < parameters.rank; number++) {
        let axis = parameters.axes[number];
        let outer = left / axis.x;
        cells += (left - outer * axis.x) * axis.yz;
        left = outer;
    }
    return cells;
}
