// Finds each entry's least number, the bits that a distance from it takes, and so the words that the entry will have.

// With the sign flipped, numbers order as unsigned ones.
const FLIP = vec2(0u, 0x80000000u);
const ALL_ONES = vec2(0xFFFFFFFFu, 0xFFFFFFFFu);

// The words of the least number, then those of the greatest one's complement, which is a least number too.
var<workgroup> bounds: array<atomic<u32>, 4>;

fn lesser(one: vec2<u32>, other: vec2<u32>) -> vec2<u32> {
    return select(one, other, select(other.y < one.y, other.x < one.x, other.y == one.y));
}

fn describe(index: u32, entry: Entry) {
    var least = vec2(atomicLoad(&bounds[0]), atomicLoad(&bounds[1])) ^ FLIP;
    let span = distance_from(least, ~vec2(atomicLoad(&bounds[2]), atomicLoad(&bounds[3])) ^ FLIP);
    var bits = select(64u - countLeadingZeros(span.y), 32u - countLeadingZeros(span.x), span.y == 0u);
    // As on the host, numbers that would hardly shrink keep their width, for a compressor to find.
    let type_bits = 32u * min(parameters.words_per_row, 2u);
    if (bits > type_bits / 8u * 7u) {
        bits = type_bits;
        least = select(least, vec2(0u), bits == 64u);
    }
    let details = parameters.details + DETAIL_WORDS * index;
    scratch[details] = bits;
    scratch[details + 1u] = least.x;
    scratch[details + 2u] = least.y;
    scratch[details + 3u] = input[entry.values];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let index = workgroup_index(invocation);
    let entry = entry_of(index);
    // wgpu-native does not clear workgroup memory.
    for (var word = invocation.local; word < 4u; word += WORKGROUP_SIZE) {
        atomicStore(&bounds[word], ALL_ONES.x);
    }
    var least = ALL_ONES;
    var complement = ALL_ONES;
    for (var row = invocation.local; row < entry.rows; row += WORKGROUP_SIZE) {
        let number = number_in(entry, row) ^ FLIP;
        least = lesser(least, number);
        complement = lesser(complement, ~number);
    }
    // There are no atomics of 64 bits, so the higher words are settled first.
    workgroupBarrier();
    atomicMin(&bounds[1], least.y);
    atomicMin(&bounds[3], complement.y);
    workgroupBarrier();
    if (least.y == atomicLoad(&bounds[1])) { atomicMin(&bounds[0], least.x); }
    if (complement.y == atomicLoad(&bounds[3])) { atomicMin(&bounds[2], complement.x); }
    workgroupBarrier();
    if (invocation.local == 0u && index < parameters.entries) {
        var words = 0u;
        if (entry.rows > 0u) {
            describe(index, entry);
            words = HEADER_WORDS + words_of(entry.rows, scratch[parameters.details + DETAIL_WORDS * index]);
        }
        scratch[parameters.places + index] = words;
    }
}
