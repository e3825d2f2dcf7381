// Writes each entry at its place: its header, then its distances end to end. Each word has one writer.

// What a distance that begins at bit `start` adds to the word that begins at bit `first`.
fn share_of(distance: vec2<u32>, start: u32, first: u32) -> u32 {
    if (start >= first) {
        return distance.x << (start - first);
    }
    let passed = first - start;
    if (passed >= 32u) {
        return distance.y >> (passed - 32u);
    }
    return (distance.x >> passed) | (distance.y << (32u - passed));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let index = workgroup_index(invocation);
    let entry = entry_of(index);
    if (entry.rows == 0u) {
        return;
    }
    let details = parameters.details + DETAIL_WORDS * index;
    let bits = scratch[details];
    let least = vec2(scratch[details + 1u], scratch[details + 2u]);
    let place = parameters.packed + scratch[parameters.places + index];
    for (var word = invocation.local; word < HEADER_WORDS; word += WORKGROUP_SIZE) {
        scratch[place + word] = scratch[details + word];
    }
    for (var word = invocation.local; word < words_of(entry.rows, bits); word += WORKGROUP_SIZE) {
        let first = word * 32u;
        var value = 0u;
        for (var row = first / bits; row < min((first + 31u) / bits + 1u, entry.rows); row++) {
            value |= share_of(distance_from(least, number_in(entry, row)), row * bits, first);
        }
        scratch[place + HEADER_WORDS + word] = value;
    }
}
