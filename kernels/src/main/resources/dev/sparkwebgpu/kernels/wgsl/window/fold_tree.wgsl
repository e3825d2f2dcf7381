// Folds each row's frame, in steps that grow with the logarithm of its size. Node `rows + r` of a tree has row r, and
// node n combines nodes 2n and 2n + 1. One of the fold_*.wgsl files gives `leaf`, `combined` and `write_parts`. Each
// combines exactly, so that neither the order of operands nor their grouping shows.

// For a segment's edge: the addresses of the segments' numbers and starts. For a range: zero, then the address of
// each row's place. For an offset: two zeros, then the offset.
alias Bound = vec4<u32>;

struct Parameters {
    zeros: vec4<u32>,
    step: u32,
    first: u32,
    end: u32,
    rows: u32,
    tree: u32,
    results: u32,
    variant: u32,
    is_float: u32,
    partitions: vec4<u32>,
    lower: vec4<u32>,
    upper: vec4<u32>,
    columns: array<vec4<u32>, MOST_LEAVES>,
}

// The head is 0 if no row has a value. Only the first NODE_WORDS words are stored.
struct Node { head: u32, low: vec4<u32>, high: vec4<u32>, last: vec2<u32> }

const LEAVES = 0u;
const BRANCHES = 1u;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<atomic<u32>>;

fn word_at(address: u32) -> u32 {
    return atomicLoad(&scratch[address]);
}

fn words_at(address: u32) -> vec4<u32> {
    return vec4(word_at(address), word_at(address + 1u), word_at(address + 2u), word_at(address + 3u));
}

fn store_pair(address: u32, pair: vec2<u32>) {
    atomicStore(&scratch[address], pair.x);
    atomicStore(&scratch[address + 1u], pair.y);
}

fn node_at(index: u32) -> Node {
    let address = parameters.tree + index * NODE_WORDS;
    var node = Node(word_at(address), vec4(0u), vec4(0u), vec2(0u));
    if (NODE_WORDS > 1u) {
        node.low = words_at(address + 1u);
    }
    if (NODE_WORDS > 5u) {
        node.high = words_at(address + 5u);
    }
    if (NODE_WORDS > 9u) {
        node.last = vec2(word_at(address + 9u), word_at(address + 10u));
    }
    return node;
}

fn store_node(index: u32, node: Node) {
    let address = parameters.tree + index * NODE_WORDS;
    atomicStore(&scratch[address], node.head);
    if (NODE_WORDS > 1u) {
        store_pair(address + 1u, node.low.xy);
        store_pair(address + 3u, node.low.zw);
    }
    if (NODE_WORDS > 5u) {
        store_pair(address + 5u, node.high.xy);
        store_pair(address + 7u, node.high.zw);
    }
    if (NODE_WORDS > 9u) {
        store_pair(address + 9u, node.last);
    }
}

// Two sums of 64 bits each.
fn add_pairs(a: vec4<u32>, b: vec4<u32>) -> vec4<u32> {
    let sum = a + b;
    return sum + vec4(0u, u32(sum.x < a.x), 0u, u32(sum.z < a.z));
}

fn merged(a: Node, b: Node) -> Node {
    if (a.head == 0u) {
        return b;
    }
    if (b.head == 0u) {
        return a;
    }
    return combined(a, b);
}

// `side` is 0 for the start, and 1 for the end.
fn edge_of(segments: Bound, row: u32, side: u32) -> u32 {
    return word_at(segments.y + word_at(segments.x + row) + side);
}

fn place_of(bound: Bound, row: u32, side: u32) -> u32 {
    if (bound.x != 0u) {
        return edge_of(bound, row, side);
    }
    if (bound.y != 0u) {
        return word_at(bound.y + row);
    }
    let place = u32(max(bitcast<i32>(row + side + bound.z), 0));
    return min(max(place, edge_of(parameters.partitions, row, 0u)), edge_of(parameters.partitions, row, 1u));
}

fn frame_of(row: u32) -> Node {
    var left = place_of(parameters.lower, row, 0u) + parameters.rows;
    var right = place_of(parameters.upper, row, 1u) + parameters.rows;
    var total = Node();
    while (left < right) {
        if ((left & 1u) != 0u) {
            total = merged(total, node_at(left));
        }
        if ((right & 1u) != 0u) {
            total = merged(total, node_at(right - 1u));
        }
        left = (left + 1u) >> 1u;
        right = right >> 1u;
    }
    return total;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let index = parameters.first + invocation_index(invocation);
    if (index >= parameters.end) {
        return;
    }
    if (parameters.step == LEAVES) {
        var node = Node();
        if (cell_is_valid(parameters.columns[0], index)) {
            node = leaf(index);
        }
        store_node(parameters.rows + index, node);
    } else if (parameters.step == BRANCHES) {
        store_node(index, merged(node_at(2u * index), node_at(2u * index + 1u)));
    } else {
        let total = frame_of(index);
        atomicStore(&scratch[parameters.results + index], total.head);
        write_parts(parameters.results + parameters.rows, index, total);
    }
    flag_short_loops();
}
