// One row among those with a value. The head is that row plus one, and the variant is an order of picks.

fn leaf(row: u32) -> Node {
    return Node(row + 1u, vec4(0u), vec4(0u), vec2(0u));
}

fn combined(a: Node, b: Node) -> Node {
    let better = is_better_pick(parameters.variant, parameters.columns[0], parameters.is_float != 0u, a.head, b.head);
    return Node(select(b.head, a.head, better), vec4(0u), vec4(0u), vec2(0u));
}

fn write_parts(parts: u32, row: u32, total: Node) {}
