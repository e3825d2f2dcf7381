// A sum of 128 bits that wraps. The variant is the number of words in a result.

fn leaf(row: u32) -> Node {
    return Node(1u, cell_words(parameters.columns[0], row), vec4(0u), vec2(0u));
}

fn combined(a: Node, b: Node) -> Node {
    let halves = add_pairs(a.low, b.low);
    let carry = select(halves.y < a.low.y, halves.x < a.low.x, halves.y == a.low.y);
    return Node(1u, add_pairs(halves, vec4(0u, 0u, u32(carry), 0u)), vec4(0u), vec2(0u));
}

fn write_parts(parts: u32, row: u32, total: Node) {
    var rest = total.low;
    for (var word = 0u; word < parameters.variant; word++) {
        atomicStore(&scratch[parts + row * parameters.variant + word], rest.x);
        rest = rest.yzwx;
    }
}
