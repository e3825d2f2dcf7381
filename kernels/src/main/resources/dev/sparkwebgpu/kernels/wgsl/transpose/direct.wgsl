// Transposes with no tile: each invocation gathers one output word. The axes are the output's.

struct OwnParameters { words_per_tensor: u32 }

fn cell_of(input_origin: u32, cell: u32) -> u32 {
    return read_cell(input_origin + distance_of(cell / PARTS, 0u).x + (cell & (PARTS - 1u)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let index = invocation_index(invocation);
    let tensor = index / parameters.own.words_per_tensor;
    if (!exists(tensor)) { return; }
    let origin = origin_of(tensor);
    write_word(origin.x, origin.y, parameters.cells, index - tensor * parameters.own.words_per_tensor);
}
