// A sum of doubles, as library/binned.wgsl has it. The head is the top bin's number plus one, and four or five bins follow.

fn bin_of(row: u32, below: u32) -> vec2<u32> {
    return cell_words(parameters.columns[1u + below], row).xy;
}

fn leaf(row: u32) -> Node {
    return Node(
        cell_words(parameters.columns[0], row).x + 1u,
        vec4(bin_of(row, 0u), bin_of(row, 1u)),
        vec4(bin_of(row, 2u), bin_of(row, 3u)),
        select(vec2(0u), bin_of(row, NODE_WORDS / 2u - 1u), NODE_WORDS > 9u));
}

fn lined_up(node: Node, head: u32) -> Node {
    var low = node.low;
    var high = node.high;
    var last = node.last;
    for (var turn = 0u; turn < min(head - node.head, 5u); turn++) {
        last = high.zw;
        high = vec4(low.zw, high.xy);
        low = vec4(0u, 0u, low.xy);
    }
    return Node(head, low, high, last);
}

fn combined(a: Node, b: Node) -> Node {
    let head = max(a.head, b.head);
    let first = lined_up(a, head);
    let second = lined_up(b, head);
    let last = add_pairs(first.last.xyxy, second.last.xyxy).xy;
    return Node(head, add_pairs(first.low, second.low), add_pairs(first.high, second.high), last);
}

fn write_parts(parts: u32, row: u32, total: Node) {
    let address = parts + 2u * row;
    let column = 2u * parameters.rows;
    store_pair(address, total.low.xy);
    store_pair(address + column, total.low.zw);
    store_pair(address + 2u * column, total.high.xy);
    store_pair(address + 3u * column, total.high.zw);
    if (NODE_WORDS > 9u) {
        store_pair(address + 4u * column, total.last);
    }
}
